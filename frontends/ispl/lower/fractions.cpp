#include "frontends/ispl/lower/fractions.h"

#include "ir/build/expressions.h"

#include <algorithm>
#include <cstdlib>

namespace lowerc::ispl {

using namespace ir;

namespace {

Expr times(const Expr& left, const Expr& right) {
  const Expr one = Expr::number(1);
  return left == one ? right : right == one ? left : Expr::apply(Op::Multiply, {left, right});
}

Expr isZero(const Expr& value) {
  return equal(value, Expr::number(0));
}

Expr negatedIf(const Expr& condition, const Expr& value) {
  return ifThenElse(condition, Expr::apply(Op::Negate, {value}), value);
}

/// The numerator over the product of both denominators. Of two infinities, only the signs count.
Expr expanded(const Fraction& value, const Fraction& other) {
  const Expr sign = negatedIf(isNegative(value.numerator), Expr::number(1));
  return ifThenElse(isZero(value.denominator) && isZero(other.denominator), sign,
                    times(value.numerator, other.denominator));
}

Fraction withoutZeroOverZero(const Expr& numerator, const Expr& denominator) {
  return {numerator, ifThenElse(isZero(denominator) && isZero(numerator), Expr::number(1), denominator)};
}

} // namespace

Fraction calculate(Op op, const Fraction& left, const Fraction& right) {
  if (op == Op::Divide) {
    const Expr flips = isNegative(right.numerator);
    return withoutZeroOverZero(negatedIf(flips, times(left.numerator, right.denominator)),
                               times(left.denominator, negatedIf(flips, right.numerator)));
  }
  return withoutZeroOverZero(op == Op::Multiply ? times(left.numerator, right.numerator)
                                                : Expr::apply(op, {expanded(left, right), expanded(right, left)}),
                             times(left.denominator, right.denominator));
}

Expr compare(Op op, const Fraction& left, const Fraction& right) {
  return Expr::apply(op, {expanded(left, right), expanded(right, left)});
}

Expr wholeValue(const Fraction& value, const Sort& range) {
  if (value.isWhole()) {
    return value.numerator;
  }
  const Expr negative = isNegative(value.numerator);
  const Expr size = negatedIf(negative, value.numerator);
  const auto scaled = [&](std::int64_t factor) { return times(value.denominator, Expr::number(factor)); };
  // Each binary digit of the quotient shows in a remainder.
  Expr quotient = Expr::number(0);
  std::int64_t digit = 1;
  for (; digit <= std::max(std::abs(range.low), std::abs(range.high)); digit *= 2) {
    const Expr isSet = atLeast(Expr::apply(Op::Modulo, {size, scaled(2 * digit)}), scaled(digit));
    quotient = Expr::apply(Op::Add, {quotient, ifThenElse(isSet, Expr::number(digit), Expr::number(0))});
  }
  const Expr isExact =
      Expr::apply(Op::Less, {size, scaled(digit)}) && isZero(Expr::apply(Op::Modulo, {size, value.denominator}));
  return ifThenElse(isExact, negatedIf(negative, quotient), Expr::number(range.high + 1));
}

} // namespace lowerc::ispl
