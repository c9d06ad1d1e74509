// What finite data has refused or left in doubt goes to the solver, with the real data.
#pragma once

#include "tools/lowerc/checking/pipeline.h"
#include "tools/lowerc/reports/report.h"

#include <set>

namespace lowerc::driver {

/// Adds to the results of these queries what following the control flow shows. Returns those of them for which a search
/// for further invariants might still give a proof.
std::set<ir::Id> solveAlongPaths(const ir::Model& model, const std::vector<ir::Id>& queries, const Options& options,
                                 const Pipeline& pipeline, std::vector<Result>& results);

} // namespace lowerc::driver
