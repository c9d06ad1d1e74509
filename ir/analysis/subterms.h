// Picks parts out of an expression.
#pragma once

#include "ir/core/expr.h"

#include <set>

namespace lowerc::ir {

using ExprTest = std::function<bool(const Expr&)>;

inline bool isVariable(const Expr& expr) {
  return expr.is(Op::Variable);
}

/// Each once, in the order of a visit.
std::vector<Expr> subtermsWhere(const Expr& expr, const ExprTest& test);
/// The `id` of each subterm that passes.
std::set<Id> idsWhere(const Expr& expr, const ExprTest& test);
/// The conjuncts for `And` and the disjuncts for `Or`, also of the negated dual.
std::vector<Expr> operandsUnder(Op op, const Expr& condition);

} // namespace lowerc::ir
