#include "backends/simulation/taint.h"

#include "ir/analysis/taint.h"
#include "ir/core/ranges.h"

namespace lowerc::backends {

using namespace ir;

Taint taintedBy(std::string text, Place place) {
  return std::make_shared<const Reason>(Reason{std::move(text), std::move(place)});
}

void Estimator::bind(const std::string& parameter, Estimate estimate) {
  std::erase_if(bindings_, [&](const auto& binding) { return binding.first == parameter; });
  bindings_.emplace_back(parameter, std::move(estimate.value));
  if (estimate.taint) {
    parameters_[parameter] = std::move(estimate.taint);
  } else {
    parameters_.erase(parameter);
  }
}

Taint Estimator::taint(const Expr& expr) const {
  if (fields_.empty() && parameters_.empty()) {
    return nullptr;
  }
  if (expr.is(Op::Predicate)) {
    return taint(model_.expandPredicates(expr));
  }
  if (expr.is(Op::IfThenElse)) {
    return taintOfConditional(expr);
  }
  if (expr.is(Op::Variable) || isQuantifier(expr.op())) {
    return taintWithin(expr);
  }
  return propagateTaint(
      expr, fields_, [&](const Expr& operand) { return taint(operand); },
      [&](const Expr& operand) { return value(operand); });
}

Taint Estimator::taintWithin(const Expr& expr) const {
  Taint found;
  model_.expandPredicates(expr).contains([&](const Expr& node) {
    if (node.is(Op::Variable) && parameters_.contains(node.name())) {
      found = parameters_.at(node.name());
    } else if (node.is(Op::Field)) {
      const auto* entry = findOrNull(fields_, [&](const auto& each) { return each.first.field == node.id(); });
      found = entry != nullptr ? entry->second : nullptr;
    }
    return found != nullptr;
  });
  return found;
}

Taint Estimator::taintOfConditional(const Expr& expr) const {
  const Taint ofCondition = taint(expr[0]);
  if (!ofCondition) {
    return taint(value(expr[0]).truth() ? expr[1] : expr[2]);
  }
  const bool branchesAgree = !taint(expr[1]) && !taint(expr[2]) && value(expr[1]) == value(expr[2]);
  return branchesAgree ? nullptr : ofCondition;
}

} // namespace lowerc::backends
