#pragma once

#include "tools/lowerc/process/workers.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// One HTML page that needs nothing else. The report gets a warning for each picture that could not be laid out.
std::string formatPage(Report& report, const std::vector<std::string>& files, const Limits& limits);

} // namespace lowerc::driver
