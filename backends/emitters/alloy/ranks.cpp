// Numbers that are only copied and compared need their order, not their size. So the room between two constants
// shrinks to what one run can use, and Alloy needs few bits whatever the constants are.
#include "backends/emitters/alloy/domains.h"

#include <cmath>

namespace lowerc::backends::alloy {

using namespace ir;

int Ranks::bits() const {
  int bits = 1;
  while (lowest < -(std::int64_t{1} << (bits - 1)) || highest >= std::int64_t{1} << (bits - 1)) {
    ++bits;
  }
  return bits;
}

Ranks ranksOf(const Family& family) {
  const bool isWhole = family.kind == Sort::Kind::Integer;
  const Number coreLow = static_cast<std::int64_t>(family.core.low);
  const Number coreHigh = static_cast<std::int64_t>(family.core.high);
  std::set<Number> anchors = {coreLow, 0, coreHigh};
  for (const Value& constant : family.constants) {
    anchors.insert(constant.number());
  }

  // A quantifier can tell how many values fit between two that are in order, up to as many as it binds.
  Ranks ranks;
  const std::int64_t apart = family.spare + 1;
  const std::int64_t room = family.isOrdered ? (family.chosen + 1) * apart - 1 : family.chosen + family.spare;
  ranks.stride = family.isOrdered && !isWhole ? apart : 1;
  const auto distance = [&](const Number& low, const Number& high) {
    if (!isWhole) {
      return room + 1;
    }
    const Number real = high - low;
    const bool isInCore = low >= coreLow && high <= coreHigh;
    return (isInCore ? real : std::min(real, Number(room + 1))).toInt64().value_or(0);
  };

  const auto zero = anchors.find(0);
  ranks.ofConstants[0] = 0;
  for (auto at = std::next(zero); at != anchors.end(); ++at) {
    ranks.high += distance(*std::prev(at), *at);
    ranks.ofConstants[*at] = ranks.high;
  }
  for (auto at = zero; at != anchors.begin(); --at) {
    ranks.low -= distance(*std::prev(at), *at);
    ranks.ofConstants[*std::prev(at)] = ranks.low;
  }
  const bool isOpenBelow = std::isinf(family.choices.low);
  const bool isOpenAbove = std::isinf(family.choices.high);
  ranks.low -= isOpenBelow ? room : 0;
  ranks.high += isOpenAbove ? room : 0;
  ranks.lowest = ranks.low - (isOpenBelow && family.isOrdered ? family.spare : 0);
  ranks.highest = ranks.high + (isOpenAbove && family.isOrdered ? family.spare : 0);
  return ranks;
}

} // namespace lowerc::backends::alloy
