#include "ir/analysis/subterms.h"

#include "ir/core/ranges.h"
#include "ir/core/walk.h"

namespace lowerc::ir {

bool readsState(const Expr& expr) {
  return expr.contains(
      [](const Expr& node) { return !node.isConstant() && !isVariable(node) && !isFunction(node.op()); });
}

std::vector<Expr> subtermsWhere(const Expr& expr, const ExprTest& test) {
  std::vector<Expr> found;
  expr.visit([&](const Expr& node) {
    if (test(node)) {
      addOnce(found, node);
    }
  });
  return found;
}

std::set<Id> idsWhere(const Expr& expr, const ExprTest& test) {
  std::set<Id> ids;
  expr.visit([&](const Expr& node) {
    if (test(node)) {
      ids.insert(node.id());
    }
  });
  return ids;
}

std::vector<Expr> operandsUnder(Op op, const Expr& condition) {
  const bool isNegatedDual = condition.is(Op::Not) && condition[0].is(op == Op::And ? Op::Or : Op::And);
  if (!condition.is(op) && !isNegatedDual) {
    return {condition};
  }
  std::vector<Expr> operands;
  for (const Expr& operand : (isNegatedDual ? condition[0] : condition).operands()) {
    llvm::append_range(operands, operandsUnder(op, isNegatedDual ? !operand : operand));
  }
  return operands;
}

void forEachSubterm(const Model& model, const std::function<void(const Expr&)>& see) {
  forEachExpr(model, [&](const Expr& expr, const Place& /*place*/) { expr.visit(see); });
}

bool hasSubterm(const Model& model, const ExprTest& test) {
  bool found = false;
  forEachExpr(model, [&](const Expr& expr, const Place& /*place*/) { found = found || expr.contains(test); });
  return found;
}

} // namespace lowerc::ir
