#pragma once

#include "tools/lowerc/checking/pipeline.h"
#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

/// Gives `report` a result for each query of the model, and statistics.
void check(ir::Model model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings, Report& report);

/// A result for each query, and no warnings about what they mean.
std::vector<Result> decideQueries(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                                  ir::Warnings& warnings, std::optional<backends::Statistics>& statistics);

} // namespace lowerc::driver
