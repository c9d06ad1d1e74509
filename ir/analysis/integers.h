// The IR's operators on machine integers, for the engines that code each finite value as one, and on intervals, by
// Moore's arithmetic. The caller sees to it that nothing overflows.
#pragma once

#include "ir/core/operators.h"

#include <algorithm>
#include <cstdint>
#include <stdexcept>

namespace lowerc::ir {

/// The whole numbers from `low` to `high`.
template <class Bound>
struct Interval {
  Bound low;
  Bound high;

  bool operator==(const Interval& other) const = default;
  bool isEmpty() const { return high < low; }
  Interval hull(const Interval& other) const {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : *this;
    }
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

/// Holds all results of `Negate`, which ignores `right`, or of `Add`, `Subtract`, `Multiply` or `Modulo`. Neither
/// operand is empty.
template <class Bound>
Interval<Bound> applyToIntervals(Op op, const Interval<Bound>& left, const Interval<Bound>& right) {
  switch (op) {
  case Op::Negate:
    return {-left.high, -left.low};
  case Op::Add:
    return {left.low + right.low, left.high + right.high};
  case Op::Subtract:
    return {left.low - right.high, left.high - right.low};
  case Op::Multiply: {
    const auto corners = {left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high};
    return {std::min(corners), std::max(corners)};
  }
  default: {
    const Bound most = std::max({-right.low, right.high, Bound(1)}) - 1;
    return {left.low < 0 ? -most : 0, left.high > 0 ? most : 0};
  }
  }
}

/// Arithmetic or a comparison, where 1 is true.
inline std::int64_t applyToIntegers(Op op, std::int64_t left, std::int64_t right) {
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Subtract:
    return left - right;
  case Op::Multiply:
    return left * right;
  case Op::Modulo:
    return right == 0 || right == -1 ? 0 : left % right;
  case Op::Equal:
    return static_cast<std::int64_t>(left == right);
  case Op::NotEqual:
    return static_cast<std::int64_t>(left != right);
  case Op::Less:
    return static_cast<std::int64_t>(left < right);
  case Op::LessEqual:
    return static_cast<std::int64_t>(left <= right);
  case Op::Greater:
    return static_cast<std::int64_t>(left > right);
  case Op::GreaterEqual:
    return static_cast<std::int64_t>(left >= right);
  default:
    throw std::logic_error("a flat expression has an operator that is not for finite data");
  }
}

} // namespace lowerc::ir
