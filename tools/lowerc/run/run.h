// The command `run`, and its kinds of runs.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/console.h"
#include "tools/lowerc/report/text.h"

namespace lowerc::driver {

inline constexpr const char* recordingMethod = "recording";
inline constexpr const char* replayMethod = "replay";

/// Runs the model once: by hand, by the scenario or recording among the files, or else at random. The first result is
/// the whole run's, with its trace, and one follows for each expectation. A saved report gives one for each trace.
Report simulate(const Options& options, const Console& console, ir::Warnings& warnings);
std::string formatRun(const Report& report, const Palette& palette);

/// Checks the messages in the folder against the conversation that the options name. Its one result is `run`.
Report checkRecording(const std::string& folder, const Options& options, ir::Warnings& warnings);
/// A result for each trace in the saved report.
Report replayReport(const std::string& path, const Options& options, ir::Warnings& warnings);
/// Its one result is `run`. The first trace of the `saved` report, if there is one, is followed by default.
Report runByHand(const std::optional<std::string>& saved, const Options& options, const Console& console,
                 ir::Warnings& warnings);

} // namespace lowerc::driver
