#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

inline constexpr const char* recordingMethod = "recording";

/// Checks the messages in the folder against the conversation that the options name. Its one result is `run`.
Report checkRecording(const std::string& folder, const Options& options, ir::Warnings& warnings);

} // namespace lowerc::driver
