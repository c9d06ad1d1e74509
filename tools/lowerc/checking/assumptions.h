#pragma once

#include "tools/lowerc/checking/pipeline.h"
#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

/// Notes the model's assumptions in the report, and warns if they leave no run: what is proved under those is
/// worthless.
void probeAssumptions(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings,
                      Report& report);

} // namespace lowerc::driver
