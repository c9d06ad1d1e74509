// The files that lowerc writes, and what it must not write over.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"

#include <filesystem>
#include <string>

namespace lowerc::driver {

/// The file has either all of the text or, after an `ir::Error`, what it had before.
void writeWhole(const std::string& path, const std::string& text);

/// Whether the path is a name for one of the process's descriptors, such as `/dev/stdout`. Writing adds to that.
bool namesOpenFile(const std::string& path);
/// Whether the path is such a name, a device or a pipe. Writing to it may have to wait for a reader.
bool isStream(const std::string& path);
/// Where the path's links lead, whether or not a file is there yet.
std::filesystem::path targetOf(const std::string& path);

[[noreturn]] void refuseToWrite(const std::string& path, const std::error_code& cause);

/// Throws an `ir::Error` unless a report, or the translation `emit`, may go to this path. The file must not be one of
/// the `inputs`, nor hold anything else that lowerc takes as input, unless that is an earlier such translation.
void requireReplaceable(const std::string& path, const std::vector<std::string>& inputs, const std::string& emit = "");

/// The same for every file that the options write.
void requireOutputsWritable(const Options& options, const std::vector<std::string>& filesRead);

/// Writes `FOLDER/PROPERTY/01-Type.xml` and so on for each trace, and `FOLDER/PROPERTY/GOAL/...` for each witness, in
/// place of the messages that an earlier check of these properties has left. If any other file is in the way, it throws
/// an `ir::Error` and changes nothing.
void writeMessages(const std::vector<Result>& results, const std::string& folder);

} // namespace lowerc::driver
