#pragma once

#include "ir/core/operators.h"

#include <z3++.h>

#include <optional>

namespace lowerc::backends::smt {

/// A connective, comparison or function of numbers, with the IR's meaning; nothing for any other operator.
std::optional<z3::expr> applyOperator(ir::Op op, const z3::expr_vector& operands);
/// The same for an operator with two operands that is known to be one of these.
z3::expr applyOperator(ir::Op op, const z3::expr& left, const z3::expr& right);

/// What `make` gives for each of the items.
template <class Items, class Make>
z3::expr_vector termsFor(z3::context& context, const Items& items, const Make& make) {
  z3::expr_vector made(context);
  for (const auto& item : items) {
    made.push_back(make(item));
  }
  return made;
}

z3::expr asReal(const z3::expr& number);
z3::expr isWhole(const z3::expr& number);
z3::expr ceilingOf(const z3::expr& number);
z3::expr numeral(z3::context& context, const ir::Number& number);
/// Nothing if it is irrational, or too large for the IR.
std::optional<ir::Number> numberOf(const z3::expr& numeral);

} // namespace lowerc::backends::smt
