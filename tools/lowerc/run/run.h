#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/console.h"
#include "tools/lowerc/report/text.h"

namespace lowerc::driver {

/// Runs the model once: by hand, by the scenario or recording among the files, or else at random. The first result is
/// the whole run's, with its trace, and one follows for each expectation. A saved report gives one for each trace.
Report simulate(const Options& options, const Console& console, ir::Warnings& warnings);

std::string formatRun(const Report& report, const Palette& palette);

} // namespace lowerc::driver
