// Further checks that add to what results say, and never change a verdict.
#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// For each violated query of the kind `consistency`, names a smallest set of constraints that violates it.
void explainConflicts(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                      std::vector<Result>& results);

/// Gives each goal that no run reaches the faults that it lies behind, and warns of what that means for the properties
/// that hold.
void explainDeadCode(const ir::Model& model, const Options& options, const Pipeline& pipeline, Report& report);

/// Finds a run to each goal of the properties that seek goals.
void addWitnesses(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                  std::vector<Result>& results);

} // namespace lowerc::driver
