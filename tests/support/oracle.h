#pragma once

#include "ir/core/model.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lowerc::test {

/// Verdicts by the plainest possible means, on the reference interpreter. It shares no code with any engine or pass.
/// A rule that marks a bound counts as a step that changes nothing, and an approximate one as any other.
struct Oracle {
  /// Empty where it has not seen enough, and for a formula that has no meaning under an assumption.
  std::vector<std::string> verdicts;
  /// For each violated invariant, deadlock or monitor query, the length of a shortest trace.
  std::vector<std::optional<std::size_t>> shortest;
  /// For each query whose monitor lists violations, the rules that can emit one.
  std::vector<std::set<ir::Id>> offenders;
  std::size_t states = 0;
  /// Whether it has seen every run.
  bool isComplete = true;
  /// Whether some state meets the initial condition, be it excluded by an assumption or not.
  bool hasStart = false;
  bool reachesBound = false;
  bool takesApproximateStep = false;
};

struct OracleOptions {
  /// The values of unbounded parameters, and whether they show all that the model can do.
  std::vector<ir::Value> samples;
  bool doSamplesSuffice = true;
  /// It explores no further once it has taken this many.
  std::size_t mostSteps = SIZE_MAX;
  /// Nor once it comes to a state with more made objects than this, whose rules have ever more arguments to try.
  std::size_t mostObjects = SIZE_MAX / 2;
};

/// It has no verdict on strategies under fairness, nor on uniform ones that are too many to try.
Oracle consultOracle(const ir::Model& model, const OracleOptions& options = {});

} // namespace lowerc::test
