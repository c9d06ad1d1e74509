#pragma once

#include "ir/core/expr.h"

namespace lowerc::ir {

/// That `value` is in the sort, where that is a range.
inline Expr inRange(const Expr& value, const Sort& sort) {
  if (!sort.is(Sort::Kind::Range)) {
    return {};
  }
  return Expr::apply(Op::GreaterEqual, {value, Expr::number(sort.low)}) &&
         Expr::apply(Op::LessEqual, {value, Expr::number(sort.high)});
}

} // namespace lowerc::ir
