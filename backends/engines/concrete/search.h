#pragma once

#include "backends/common/answer.h"

#include <vector>

namespace lowerc::backends {

struct ConcreteReport {
  /// One for each query of the model.
  std::vector<Answer> answers;
  /// Whether the search met every run. If not, it has met only real runs, and answers only what one of them settles.
  bool exhaustive = false;
};

/// Looks for deadlocks, violations, broken invariants and goals among the runs that boundary inputs give, without the
/// approximate rules. The model's data need not be finite.
/// A brief search only tries to meet every run, and gives up soon.
ConcreteReport searchConcretely(const ir::Model& model, const Resources& resources, bool isBrief = false);

} // namespace lowerc::backends
