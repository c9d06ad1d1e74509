// Several searches may each settle a part of one property.
#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Equal for findings of which a report needs only one.
std::string keyOf(const EventSite& violation, const std::optional<EventSite>& cause);
/// Puts the findings in order, drops the suspects that one of them confirms, and gives the verdict that they earn.
void tidyFindings(Result& result);
/// Adds what a further search has shown to what was known.
void absorb(Result& known, Result further);

} // namespace lowerc::driver
