#include "ir/analysis/subterms.h"

#include "ir/core/containers.h"

namespace lowerc::ir {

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

} // namespace lowerc::ir
