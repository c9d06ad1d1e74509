#include "backends/simulation/calendar.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <chrono>

namespace lowerc::backends {

using ir::Number;
namespace chrono = std::chrono;

namespace {

constexpr int minute = 60;
constexpr int hour = 60 * minute;
constexpr int day = 24 * hour;
constexpr int lastYear = 30'000;

using Groups = llvm::SmallVector<llvm::StringRef, 16>;

/// Zero for a group that matched nothing.
Number numberIn(llvm::StringRef group) {
  return Number::parse(group.rtrim("YMDHS")).value_or(0);
}

int smallNumberIn(llvm::StringRef group) {
  return static_cast<int>(numberIn(group).toInt64().value_or(0));
}

Number startOf(const chrono::year_month_day& date) {
  return Number(chrono::sys_days(date).time_since_epoch().count()) * day;
}

/// As XML Schema adds them: a day that the new month lacks becomes its last.
std::optional<Number> addMonths(const Number& moment, const Number& months) {
  if (months == 0) {
    return moment;
  }
  const Number days = (moment / day).floor();
  if (days.abs() / 365 + months.abs() / 12 > lastYear) {
    return std::nullopt;
  }
  const chrono::year_month_day date(chrono::sys_days(chrono::days(days.toInt64().value_or(0))));
  const chrono::year_month month = date.year() / date.month() + chrono::months(months.toInt64().value_or(0));
  return startOf(month / std::min(date.day(), (month / chrono::last).day())) + (moment - days * day);
}

std::optional<Number> addDuration(const Number& now, llvm::StringRef text) {
  static const llvm::Regex form("^(-?)P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\\.[0-9]+)?S)?)?$");
  Groups groups;
  if (!form.match(text, &groups) || text.endswith("P") || text.endswith("T")) {
    return std::nullopt;
  }
  const Number sign = groups[1].empty() ? 1 : -1;
  const Number seconds =
      numberIn(groups[4]) * day + numberIn(groups[6]) * hour + numberIn(groups[7]) * minute + numberIn(groups[8]);
  const std::optional<Number> shifted = addMonths(now, sign * (numberIn(groups[2]) * 12 + numberIn(groups[3])));
  return shifted ? std::optional(*shifted + sign * seconds) : std::nullopt;
}

} // namespace

std::optional<Number> readMoment(const std::string& text) {
  static const llvm::Regex form("^(-?[0-9]{4})-([0-9]{2})-([0-9]{2})"
                                "(T([01][0-9]|2[0-4]):([0-5][0-9]):([0-5][0-9](\\.[0-9]+)?))?"
                                "(Z|([+-])([0-9]{2}):([0-5][0-9]))?$");
  Groups groups;
  if (!form.match(llvm::StringRef(text).trim(), &groups)) {
    return std::nullopt;
  }
  const chrono::year_month_day date =
      chrono::year(smallNumberIn(groups[1])) / smallNumberIn(groups[2]) / smallNumberIn(groups[3]);
  if (!date.ok()) {
    return std::nullopt;
  }
  const Number time = numberIn(groups[5]) * hour + numberIn(groups[6]) * minute + numberIn(groups[7]);
  const Number zone = numberIn(groups[11]) * hour + numberIn(groups[12]) * minute;
  return startOf(date) + time + (groups[10] == "-" ? zone : -zone);
}

std::optional<Number> dueTime(const Number& now, const std::string& text) {
  const std::optional<Number> deadline = readMoment(text);
  return deadline ? deadline : addDuration(now, llvm::StringRef(text).trim());
}

} // namespace lowerc::backends
