// ISPL divides exactly, and finite models have only whole numbers. So a value is kept as a fraction, and fractions are
// compared by cross-multiplying. As in MCMAS, 0/0 is 0, and any other number divided by 0 is infinite.
#pragma once

#include "ir/core/expr.h"

namespace lowerc::ispl {

struct Fraction {
  ir::Expr numerator;
  /// Never negative.
  ir::Expr denominator = ir::Expr::number(1);

  bool isWhole() const { return denominator == ir::Expr::number(1); }
};

/// `op` is one of the four operations.
Fraction calculate(ir::Op op, const Fraction& left, const Fraction& right);
ir::Expr compare(ir::Op op, const Fraction& left, const Fraction& right);
/// The value for a variable of this range. If it is not whole, that is one outside the range.
ir::Expr wholeValue(const Fraction& value, const ir::Sort& range);

} // namespace lowerc::ispl
