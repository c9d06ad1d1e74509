// The results of calls that ask the world outside the document: the clock, a setting, a table, a new id. Each is a real
// choice, as the content of a message is, so a run that depends on it is real.
#pragma once

#include "frontends/common/xpath/functions.h"

namespace lowerc::xpath {

/// The local name for a call that may repeat an earlier one, and so cannot be fresh input.
inline constexpr const char* repeatedLookup = "repeated lookup";

Sequence outsideBoolean(const Call& call);
Sequence outsideString(const Call& call);
/// A string that is not empty.
Sequence outsideName(const Call& call);
/// A whole number above zero.
Sequence outsideCount(const Call& call);
/// For `current-date`, `current-time` and `current-dateTime`, also as in `getCurrentDate`.
Sequence currentMoment(const Call& call);
/// For a call such as `hours-from-dateTime(current-dateTime())`. Nothing if the argument is not the clock.
std::optional<Sequence> partOfCurrentMoment(const Call& call);

} // namespace lowerc::xpath
