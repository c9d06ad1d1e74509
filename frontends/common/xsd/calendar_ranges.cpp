// Dates without a time zone are ordered as their spellings are. A time zone moves a date by less than two days, so
// only those near the bound are in doubt.
#include "frontends/common/xsd/lexical.h"
#include "frontends/common/xsd/patterns.h"
#include "ir/core/diagnostics.h"

#include <algorithm>

namespace lowerc::xml {

using namespace ir;

namespace {

/// The texts of the same layout as `end` that sort after it, or before it.
std::string sortingBeyond(const std::string& end, bool isAfter, bool isInclusive) {
  std::vector<std::string> ways;
  for (std::size_t index = 0; index < end.size(); ++index) {
    const char digit = end[index];
    if (digit < '0' || digit > '9' || digit == (isAfter ? '9' : '0')) {
      continue;
    }
    const char low = isAfter ? static_cast<char>(digit + 1) : '0';
    const char high = isAfter ? '9' : static_cast<char>(digit - 1);
    std::string way = end.substr(0, index) + "[" + low + "-" + high + "]";
    for (const char later : end.substr(index + 1)) {
      way += later >= '0' && later <= '9' ? "[0-9]" : std::string(1, later);
    }
    ways.push_back(way);
  }
  if (isInclusive) {
    ways.push_back(end);
  }
  return ways.empty() ? "[a-[a]]" : "(" + join(ways, "|") + ")";
}

} // namespace

std::optional<CalendarRange> calendarRange(const std::string& builtIn, Op op, const std::string& bound) {
  static const std::map<std::string, std::size_t> lengths = {{"date", 10}, {"dateTime", 19},  {"time", 8},
                                                             {"gYear", 4}, {"gYearMonth", 7}, {"gMonth", 4},
                                                             {"gDay", 5},  {"gMonthDay", 7}};
  constexpr std::size_t lengthOfDate = 10;
  constexpr int margin = 3;
  if (!lengths.contains(builtIn)) {
    return std::nullopt;
  }
  const bool isLower = isLowerBound(op);
  const std::string rest = "[!-~]*";
  std::vector<std::string> sure;
  std::string possible = rest;
  if (const std::optional<Value> day = parseValue(Domain::Date, bound.substr(0, lengthOfDate))) {
    const Number first = parseValue(Domain::Date, "0001-01-01").value_or(*day).number();
    const Number last = parseValue(Domain::Date, "9999-12-31").value_or(*day).number();
    const auto beyond = [&](int days, bool isInclusive) {
      const Number moved = std::clamp(day->number() + (isLower ? days : -days), first, last);
      return sortingBeyond(spellValue(Domain::Date, moved), isLower, isInclusive) + rest;
    };
    sure.push_back(beyond(margin, false));
    possible = beyond(-margin, true) + "|" + (isLower ? "[0-9]{5}" : "-") + rest;
  }
  if (bound.size() == lengths.at(builtIn) && bound.find("24:00:00") == std::string::npos) {
    sure.push_back(sortingBeyond(bound, isLower, op == Op::GreaterEqual || op == Op::LessEqual));
  }
  return sure.empty() ? std::nullopt : std::optional(CalendarRange{join(sure, "|"), possible});
}

} // namespace lowerc::xml
