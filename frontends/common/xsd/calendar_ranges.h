// The bounds of dates, for dates that are strings.
#pragma once

#include "ir/core/operators.h"

#include <optional>
#include <string>

namespace lowerc::xml {

/// Regular expressions of XML Schema. Every text of the right form that matches `sure` is within the bound, and every
/// one that is within the bound matches `possible`.
struct CalendarRange {
  std::string sure;
  std::string possible;
};

/// For the values of the built-in type that compare with `bound` as `op` says. Nothing if that cannot be told.
std::optional<CalendarRange> calendarRange(const std::string& builtIn, ir::Op op, const std::string& bound);

} // namespace lowerc::xml
