// Picks parts out of an expression.
#pragma once

#include "ir/core/model.h"

#include <set>

namespace lowerc::ir {

using ExprTest = std::function<bool(const Expr&)>;

inline bool isVariable(const Expr& expr) {
  return expr.is(Op::Variable);
}

/// The static object that a reference is the name of; `none` for null, and for one that is no constant.
inline Id namedObject(const Expr& reference) {
  return reference.isConstant() ? reference.value().object() : none;
}

/// Whether its value can differ between states.
bool readsState(const Expr& expr);
/// Each once, in the order of a visit.
std::vector<Expr> subtermsWhere(const Expr& expr, const ExprTest& test);
/// The `id` of each subterm that passes.
std::set<Id> idsWhere(const Expr& expr, const ExprTest& test);
/// The conjuncts for `And` and the disjuncts for `Or`, also of the negated dual.
std::vector<Expr> operandsUnder(Op op, const Expr& condition);

/// These two take all that `forEachExpr` does.
void forEachSubterm(const Model& model, const std::function<void(const Expr&)>& see);
bool hasSubterm(const Model& model, const ExprTest& test);

} // namespace lowerc::ir
