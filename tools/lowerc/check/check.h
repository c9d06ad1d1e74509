#pragma once

#include "tools/lowerc/check/plan.h"

namespace lowerc::driver {

/// Gives `report` a result for each query of the model, statistics, and warnings of what the results mean.
void check(ir::Model model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings, Report& report,
           const OnResult& onResult);

} // namespace lowerc::driver
