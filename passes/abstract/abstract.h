// Abstractions, by which a finite search says something about a model with unbounded data or with bounds.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Replaces unbounded numbers and strings by finitely many of their values, so that traces carry real data.
/// Exact for data that is computed from constants alone, or only copied, tested for equality and ordered against
/// constants. Any other result is guessed by a parameter that is marked approximate.
Transformed abstractData(const ir::Model& model);

/// The same, but tests that would be guessed are made on sample values. With the approximate rules removed, every run
/// of the result is a run of the model.
Transformed sampleData(const ir::Model& model);

/// A condition on finite data under which the model has ended or can certainly move, whatever its unbounded data and
/// approximate values are. If it is invariant, which an over-approximation can prove, there is no deadlock.
ir::Expr certainProgress(const ir::Model& model);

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
