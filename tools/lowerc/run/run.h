#pragma once

#include "tools/lowerc/options.h"
#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

/// Runs the model once, by the scenario among the files or else at random. The first result is the whole run's, with
/// its trace, and one follows for each expectation.
Report simulate(const Options& options, ir::Warnings& warnings);

std::string formatRun(const Report& report);

} // namespace lowerc::driver
