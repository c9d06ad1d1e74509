#pragma once

#include "ir/core/expr.h"

namespace lowerc::backends {

/// That `value` is in the sort, where that is a range.
inline ir::Expr inRange(const ir::Expr& value, const ir::Sort& sort) {
  if (!sort.is(ir::Sort::Kind::Range)) {
    return {};
  }
  return ir::Expr::apply(ir::Op::GreaterEqual, {value, ir::Expr::number(sort.low)}) &&
         ir::Expr::apply(ir::Op::LessEqual, {value, ir::Expr::number(sort.high)});
}

} // namespace lowerc::backends
