#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// If no state meets the initial condition, warns of that, and gives each query that is still open the verdict that
/// follows from it. Not every engine notices, and some take no goal where the start is in question.
void settleIfNoStart(const ir::Model& model, const Options& options, ir::Warnings& warnings, Report& report);

} // namespace lowerc::driver
