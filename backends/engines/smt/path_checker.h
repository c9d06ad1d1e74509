#pragma once

#include "backends/common/answer.h"

namespace lowerc::backends {

struct PathAnswer {
  /// An open answer may still have runs to some goals, or findings.
  Answer answer;
  /// False if no invariant would help, since a path that violates the query needs none.
  bool mayHaveProof = true;
  /// False if no search among real runs could add anything.
  bool mayHaveRun = true;
  /// Whether proofs have had less work, since a bound is reached or threads loop side by side.
  bool isBrief = false;
};

/// Answers the queries about what can be reached, on the real data, by following the model's control flow. Proofs are
/// about `model`. Runs are sought in `exactPart`, which has the same rules, monitors and queries at the same positions,
/// and whose steps by rules that are not approximate are real. An answer about ends holds for all approximate values.
/// Nothing if the control flow is too large or not static.
std::optional<std::vector<PathAnswer>> checkPaths(const ir::Model& model, const ir::Model& exactPart,
                                                  const Resources& resources);

} // namespace lowerc::backends
