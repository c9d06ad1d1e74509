#include "ir/core/durations.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <array>

namespace lowerc::ir {

namespace chrono = std::chrono;

namespace {

constexpr int secondsPerMinute = 60;
constexpr int secondsPerHour = 60 * secondsPerMinute;
constexpr int secondsPerDay = 24 * secondsPerHour;

/// Zero for a unit that is left out.
Number amountOfUnit(llvm::StringRef written) {
  return Number::parse(written.rtrim("YMDHS")).value_or(0);
}

/// As XML Schema adds them: a day that the new month lacks becomes its last.
std::optional<Number> addMonths(const Number& moment, const Number& months) {
  constexpr int lastYear = 30'000;
  if (months == 0) {
    return moment;
  }
  const Number days = (moment / secondsPerDay).floor();
  if (days.abs() / 365 + months.abs() / 12 > lastYear) {
    return std::nullopt;
  }
  const chrono::year_month_day date(chrono::sys_days(chrono::days(days.toInt64().value_or(0))));
  const chrono::year_month month = date.year() / date.month() + chrono::months(months.toInt64().value_or(0));
  return startOfDay(month / std::min(date.day(), (month / chrono::last).day())) + (moment - days * secondsPerDay);
}

} // namespace

Number startOfDay(const chrono::year_month_day& date) {
  return Number(chrono::sys_days(date).time_since_epoch().count()) * secondsPerDay;
}

std::optional<Number> addDuration(const Number& moment, const std::string& duration) {
  static const llvm::Regex form("^(-?)P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\\.[0-9]+)?S)?)?$");
  const llvm::StringRef text = llvm::StringRef(duration).trim();
  llvm::SmallVector<llvm::StringRef, 16> groups;
  if (!form.match(text, &groups) || text.endswith("P") || text.endswith("T")) {
    return std::nullopt;
  }
  const Number sign = groups[1].empty() ? 1 : -1;
  const Number months = amountOfUnit(groups[2]) * 12 + amountOfUnit(groups[3]);
  const Number seconds = amountOfUnit(groups[4]) * secondsPerDay + amountOfUnit(groups[6]) * secondsPerHour +
                         amountOfUnit(groups[7]) * secondsPerMinute + amountOfUnit(groups[8]);
  const std::optional<Number> shifted = addMonths(moment, sign * months);
  return shifted ? std::optional(*shifted + sign * seconds) : std::nullopt;
}

bool isShorterDuration(const std::string& first, const std::string& second) {
  // XML Schema, part 2, section 3.2.6.2: from these days, months and years are at their shortest and longest.
  constexpr std::array starts = {chrono::year(1696) / 9 / 1, chrono::year(1697) / 2 / 1, chrono::year(1903) / 3 / 1,
                                 chrono::year(1903) / 7 / 1};
  return std::all_of(starts.begin(), starts.end(), [&](const chrono::year_month_day& start) {
    const std::optional<Number> firstEnd = addDuration(startOfDay(start), first);
    const std::optional<Number> secondEnd = addDuration(startOfDay(start), second);
    return firstEnd && secondEnd && *firstEnd < *secondEnd;
  });
}

} // namespace lowerc::ir
