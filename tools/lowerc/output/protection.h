// What an option must not write over.
#pragma once

#include "tools/lowerc/cli/options.h"

namespace lowerc::driver {

/// Throws an `ir::Error` unless a report, or the translation `emit`, may go to this path. The file must not be one of
/// the `inputs`, nor hold anything else that lowerc takes as input, unless that is an earlier such translation.
void requireReplaceable(const std::string& path, const std::vector<std::string>& inputs, const std::string& emit = "");

/// The same for every file that the options write.
void requireOutputsWritable(const Options& options, const std::vector<std::string>& filesRead);

} // namespace lowerc::driver
