#pragma once

#include "backends/answer.h"
#include "ir/diagnostics.h"
#include "ir/model.h"

#include <vector>

namespace lowerc::backends {

struct ExplicitOptions {
  Resources resources;
  /// Explore every state even when all answers are known, and count the model's own, without its monitors'.
  bool countStates = false;
};

struct ExplicitReport {
  /// One for each query of the model.
  std::vector<Answer> answers;
  Statistics statistics;
};

/// Answers the queries of a finite model by enumerating its states. What it cannot take is unknown, with the reason.
ExplicitReport checkExplicitly(const ir::Model& model, const ExplicitOptions& options, ir::Warnings& warnings);

} // namespace lowerc::backends
