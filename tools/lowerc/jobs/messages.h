// The XML messages of runs, in the languages that have any.
#pragma once

#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Gives each step of each trace its message. One that cannot be written out is a warning.
void renderMessages(const Loaded& loaded, std::vector<Result>& results, ir::Warnings& warnings);

} // namespace lowerc::driver
