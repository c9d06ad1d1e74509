// The IR's numbers and their operators as terms of Z3.
#pragma once

#include "ir/core/operators.h"

#include <z3++.h>

#include <map>
#include <optional>
#include <vector>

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

/// In place of `z3::abs`, which in Z3 4.8 can use a freed term, depending on the compiler's order of evaluation.
z3::expr absolute(const z3::expr& number);
z3::expr asReal(const z3::expr& number);
z3::expr isWhole(const z3::expr& number);
z3::expr ceilingOf(const z3::expr& number);
z3::expr numeral(z3::context& context, const ir::Number& number);
/// Nothing if it is irrational, or too large for the IR.
std::optional<ir::Number> numberOf(const z3::expr& numeral);

/// That a real is whole, as an unknown predicate. Z3's own takes an integer for each real, and with many of those it
/// may branch for ever. Here a branch is added only where a solution needs it, and the caller can stop.
class Wholeness {
public:
  z3::expr of(const z3::expr& number);
  /// Whether the predicate is right in the solution. If not, it has learned a fact that excludes this one.
  bool accepts(const z3::model& solution);

  /// What has to be asserted. The list only grows.
  std::vector<z3::expr> facts;

private:
  /// By their ids.
  std::map<unsigned, z3::expr> claims_;
};

} // namespace lowerc::backends::smt
