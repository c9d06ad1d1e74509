#pragma once

#include "backends/common/answer.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <functional>

namespace lowerc::backends {

struct SymbolicOptions {
  Resources resources;
  /// Whether a formula that holds comes with the strategies that it claims.
  bool showsStrategies = false;
  /// Is asked now and then, with the number of nodes made so far, whether to go on.
  std::function<bool(std::uint64_t)> goesOn;
};

struct SymbolicReport {
  /// One for each query of the model.
  std::vector<Answer> answers;
  /// Nothing unless the reachable states were found.
  std::optional<Statistics> statistics;
};

/// Answers the queries of a finite model with binary decision diagrams. What it cannot take is unknown, with the
/// reason.
SymbolicReport checkSymbolically(const ir::Model& model, const SymbolicOptions& options, ir::Warnings& warnings);

/// Whether it is certain that no approximate rule can fire, and no bound be reached.
bool isExactWhereReached(const ir::Model& model, const SymbolicOptions& options);

} // namespace lowerc::backends
