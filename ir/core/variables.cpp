#include "ir/core/expr.h"

namespace lowerc::ir {

std::set<std::string> freeVariablesOf(const Expr& expr) {
  std::set<std::string> names;
  if (expr.is(Op::Variable)) {
    names.insert(expr.name());
  }
  for (const Expr& operand : expr.operands()) {
    names.merge(freeVariablesOf(operand));
  }
  if (isQuantifier(expr.op())) {
    names.erase(expr.name());
  }
  return names;
}

Expr withVariable(const Expr& expr, const std::string& name, const Expr& value) {
  if (expr.is(Op::Variable) || (isQuantifier(expr.op()) && expr.name() == name)) {
    return expr.is(Op::Variable) && expr.name() == name ? value : expr;
  }
  if (isQuantifier(expr.op()) && freeVariablesOf(value).contains(expr.name())) {
    std::string other = expr.name() + "'";
    while (other == name || freeVariablesOf(value).contains(other) || freeVariablesOf(expr).contains(other)) {
      other += "'";
    }
    const Expr body = withVariable(expr[0], expr.name(), Expr::variable(other, Sort::ref(expr.id())));
    return Expr::quantifier(expr.op(), other, expr.id(), withVariable(body, name, value));
  }
  return expr.mapOperands([&](const Expr& operand) { return withVariable(operand, name, value); });
}

} // namespace lowerc::ir
