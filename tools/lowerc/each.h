#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/progress.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Checks every model that the files and folders hold by itself, against the property files among them, and several
/// at once. For `match`, only those properties count. A model that cannot be checked leaves an error in the report,
/// and the others go on. It adds the files of all models to `filesRead`.
Report checkEach(const Options& options, const Console& console, ProgressLine& progress,
                 std::vector<std::string>& filesRead);

} // namespace lowerc::driver
