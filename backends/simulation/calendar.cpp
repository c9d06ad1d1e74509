#include "backends/simulation/calendar.h"

#include "ir/core/durations.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <chrono>

namespace lowerc::backends {

using ir::Number;
namespace chrono = std::chrono;

namespace {

constexpr int minute = 60;
constexpr int hour = 60 * minute;

using Groups = llvm::SmallVector<llvm::StringRef, 16>;

/// Zero for a group that matched nothing.
Number numberIn(llvm::StringRef group) {
  return Number::parse(group).value_or(0);
}

int smallNumberIn(llvm::StringRef group) {
  return static_cast<int>(numberIn(group).toInt64().value_or(0));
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
  return ir::startOfDay(date) + time + (groups[10] == "-" ? zone : -zone);
}

std::optional<Number> dueTime(const Number& now, const std::string& text) {
  const std::optional<Number> deadline = readMoment(text);
  return deadline ? deadline : ir::addDuration(now, text);
}

} // namespace lowerc::backends
