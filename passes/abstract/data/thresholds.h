// Where a function of one number that only rises, or only falls, passes a constant.
#pragma once

#include "ir/core/expr.h"

#include <optional>

namespace lowerc::passes {

/// Splits the numbers in two, just above or just below one of them.
struct Cut {
  ir::Number at;
  bool isAbove = false;

  bool isBelow(const ir::Number& number) const { return isAbove ? at < number : at <= number; }
  auto operator<=>(const Cut& other) const = default;
};

/// The only operand that is not a constant, if the outermost operator is monotone in it.
const ir::Expr* monotoneOperand(const ir::Expr& term);
/// The cut at which that operand takes the term across `cut`; nothing if no number does. Throws an `Error` if the cut
/// has more digits than a number holds.
std::optional<Cut> cutOnOperand(const ir::Expr& term, const Cut& cut);
/// The value of that operand for which the term would be `result`, if nothing were rounded.
ir::Number solvedForOperand(const ir::Expr& term, const ir::Number& result);

} // namespace lowerc::passes
