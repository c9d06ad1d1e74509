#pragma once

#include "ir/model.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::test {

/// Verdicts by the plainest possible means, on the reference interpreter. It shares no code with any engine or pass.
struct Oracle {
  std::vector<std::string> verdicts;
  /// For each violated invariant, deadlock or monitor query, the length of a shortest trace.
  std::vector<std::optional<std::size_t>> shortest;
  std::size_t states = 0;
};

/// Unbounded parameters range over `samples`. Strategies are taken to be perfect, and without fairness.
Oracle consultOracle(const ir::Model& model, const std::vector<ir::Value>& samples = {});

} // namespace lowerc::test
