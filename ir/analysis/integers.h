// The IR's binary operators on machine integers, for the engines that code each finite value as one.
#pragma once

#include "ir/core/operators.h"

#include <cstdint>
#include <stdexcept>

namespace lowerc::ir {

/// Arithmetic or a comparison, where 1 is true. The caller sees to it that the result fits.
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
