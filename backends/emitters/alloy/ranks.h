// Numbers that are only copied and compared need their order, not their size. So the room between two constants
// shrinks to what one run can use, and Alloy needs few bits whatever the constants are.
#pragma once

#include "backends/emitters/alloy/data.h"

namespace lowerc::backends::alloy {

struct Ranks {
  /// The `Int` for each constant. Zero and the family's core stand for themselves.
  std::map<ir::Number, std::int64_t> ofConstants;
  /// A run chooses multiples of `stride` from `low` to `high`.
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// Leaves values between any two decimals that are put in order.
  std::int64_t stride = 1;
  /// These limits add what no run chooses, so that there is always a number beyond those that it holds.
  std::int64_t lowest = 0;
  std::int64_t highest = 0;

  /// Of a signed integer that holds them all.
  int bits() const;
};

Ranks ranksOf(const Family& family);

} // namespace lowerc::backends::alloy
