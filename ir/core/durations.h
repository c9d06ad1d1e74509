// XML Schema's durations. A moment is a number of seconds from the start of 1970 in UTC.
#pragma once

#include "ir/core/number.h"

#include <chrono>
#include <optional>
#include <string>

namespace lowerc::ir {

Number startOfDay(const std::chrono::year_month_day& date);
/// Nothing if the text is no duration, or the sum lies beyond the calendar.
std::optional<Number> addDuration(const Number& moment, const std::string& duration);
/// Whether the first duration ends before the second, whenever both begin. `P1M` and `P30D` have no such order.
bool isShorterDuration(const std::string& first, const std::string& second);

} // namespace lowerc::ir
