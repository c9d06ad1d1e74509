// Short forms of the expressions that front ends build most often.
#pragma once

#include "ir/core/expr.h"

namespace lowerc::ir {

inline Expr atLeast(const Expr& left, const Expr& right) {
  return Expr::apply(Op::GreaterEqual, {left, right});
}
inline Expr atMost(const Expr& left, const Expr& right) {
  return Expr::apply(Op::LessEqual, {left, right});
}
/// That `value` is in the sort, where that is a range.
inline Expr inRange(const Expr& value, const Sort& sort) {
  if (!sort.is(Sort::Kind::Range)) {
    return {};
  }
  return atLeast(value, Expr::number(sort.low)) && atMost(value, Expr::number(sort.high));
}
inline Expr isNegative(const Expr& number) {
  return Expr::apply(Op::Less, {number, Expr::number(0)});
}
inline Expr oneIf(const Expr& condition) {
  return ifThenElse(condition, Expr::number(1), Expr::number(0));
}
inline Expr floorOf(const Expr& number) {
  return number.sort().isWhole() ? number : Expr::apply(Op::Floor, {number});
}
/// That all of the text matches a POSIX extended regular expression.
inline Expr matchesRegex(const Expr& text, const std::string& pattern) {
  return Expr::apply(Op::Matches, {text, Expr::string(pattern)});
}
/// The default value of the expression's sort.
inline Expr blankOf(const Expr& expr) {
  return Expr::constant(Value::defaultOf(expr.sort()));
}

} // namespace lowerc::ir
