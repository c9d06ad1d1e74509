// What finite data has refused or left in doubt goes to the solver, with the real data.
#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

#include <set>

namespace lowerc::driver {

/// The queries on which further work of some kind would be in vain.
struct Exhausted {
  std::set<ir::Id> invariants;
  std::set<ir::Id> realRuns;
  /// Where the solver has found the model worth less work, the last resorts get less too.
  bool isBrief = false;
};

/// Adds to the results of these queries what following the control flow shows.
void solveAlongPaths(const ir::Model& model, const std::vector<ir::Id>& queries, const Options& options,
                     const Pipeline& pipeline, std::vector<Result>& results, Exhausted& exhausted);

} // namespace lowerc::driver
