#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

struct OptimisticCompletion {
  /// Its traces are cut where they leave the bounds.
  Transformed transformed;
  /// For each query, why it may hold there although what lies within the bounds refutes it; empty if it cannot.
  std::vector<std::string> losses;
};

/// A model without bounds, in which a query is false only if it is false whatever lies beyond the bounds of `model`.
/// All queries must be formulas.
OptimisticCompletion completeOptimistically(const ir::Model& model);

} // namespace lowerc::passes
