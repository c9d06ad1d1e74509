// XML Schema's dates and durations on the virtual clock, which counts seconds from the start of 1970 in UTC.
#pragma once

#include "ir/core/number.h"

#include <optional>
#include <string>

namespace lowerc::backends {

/// Reads an `xsd:date` or `xsd:dateTime`. One without a time zone is in UTC.
std::optional<ir::Number> readMoment(const std::string& text);
/// When a timer that is set at `now` to this duration or deadline is due. That may be in the past.
std::optional<ir::Number> dueTime(const ir::Number& now, const std::string& text);

} // namespace lowerc::backends
