// The folder of `--messages`.
#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Writes `FOLDER/PROPERTY/01-Type.xml` and so on for each trace, and `FOLDER/PROPERTY/GOAL/...` for each witness, in
/// place of the messages that an earlier check of these properties has left. If any other file is in the way, it throws
/// an `ir::Error` and changes nothing.
void writeMessages(const std::vector<Result>& results, const std::string& folder);

} // namespace lowerc::driver
