#pragma once

#include "tools/lowerc/options.h"
#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

/// Applies the static checks to each file, and to each process under a folder, on its own. Returns whether all of
/// them could be read.
bool lint(const Options& options, Report& report);

} // namespace lowerc::driver
