#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Says for each result that is bounded or unknown what to try next.
void addAdvice(const Options& options, std::vector<Result>& results);

} // namespace lowerc::driver
