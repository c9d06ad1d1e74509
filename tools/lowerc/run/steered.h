// Runs whose steps come from a saved trace, or from the user.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/console.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

inline constexpr const char* replayMethod = "replay";

/// A result for each trace in the saved report.
Report replayReport(const std::string& path, const Options& options, ir::Warnings& warnings);

/// Its one result is `run`. The first trace of the `saved` report, if there is one, is followed by default.
Report runByHand(const std::optional<std::string>& saved, const Options& options, const Console& console,
                 ir::Warnings& warnings);

} // namespace lowerc::driver
