#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/progress.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Applies the static checks to each file, and to each model under a folder, on its own. It adds the files of all
/// models to `filesRead`.
Report lint(const Options& options, const Console& console, ProgressLine& progress,
            std::vector<std::string>& filesRead);

} // namespace lowerc::driver
