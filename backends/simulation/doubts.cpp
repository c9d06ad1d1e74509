#include "backends/simulation/doubts.h"

#include <algorithm>

namespace lowerc::backends {

using namespace ir;

Doubt doubtBecause(std::string text, Place place) {
  return std::make_shared<const Reason>(Reason{std::move(text), std::move(place)});
}

void Estimator::bind(const std::string& parameter, Estimate estimate) {
  std::erase_if(bindings_, [&](const auto& binding) { return binding.first == parameter; });
  bindings_.emplace_back(parameter, std::move(estimate.value));
  if (estimate.doubt) {
    parameters_[parameter] = std::move(estimate.doubt);
  } else {
    parameters_.erase(parameter);
  }
}

Doubt Estimator::doubt(const Expr& expr) const {
  if (fields_.empty() && parameters_.empty()) {
    return nullptr;
  }
  switch (expr.op()) {
  case Op::Predicate:
    return doubt(model_.expandPredicates(expr));
  case Op::Field:
    return doubtOfField(expr);
  case Op::And:
  case Op::Or:
    return doubtOfJunction(expr.operands(), expr.is(Op::Or));
  case Op::Implies:
    return doubtOfJunction({!expr[0], expr[1]}, true);
  case Op::IfThenElse:
    return doubtOfConditional(expr);
  default:
    break;
  }
  if (expr.is(Op::Variable) || isQuantifier(expr.op())) {
    return doubtWithin(expr);
  }
  for (const Expr& operand : expr.operands()) {
    if (Doubt found = doubt(operand)) {
      return found;
    }
  }
  return nullptr;
}

Doubt Estimator::doubtWithin(const Expr& expr) const {
  Doubt found;
  model_.expandPredicates(expr).contains([&](const Expr& node) {
    if (node.is(Op::Variable) && parameters_.contains(node.name())) {
      found = parameters_.at(node.name());
    } else if (node.is(Op::Field)) {
      const auto isRead = [&](const auto& entry) { return entry.first.field == node.id(); };
      const auto entry = std::find_if(fields_.begin(), fields_.end(), isRead);
      found = entry == fields_.end() ? nullptr : entry->second;
    }
    return found != nullptr;
  });
  return found;
}

Doubt Estimator::doubtOfJunction(const std::vector<Expr>& operands, bool deciding) const {
  Doubt first;
  for (const Expr& operand : operands) {
    const Doubt found = doubt(operand);
    if (!found && value(operand).truth() == deciding) {
      return nullptr;
    }
    first = first ? first : found;
  }
  return first;
}

Doubt Estimator::doubtOfConditional(const Expr& expr) const {
  const Doubt ofCondition = doubt(expr[0]);
  if (!ofCondition) {
    return doubt(value(expr[0]).truth() ? expr[1] : expr[2]);
  }
  const bool branchesAgree = !doubt(expr[1]) && !doubt(expr[2]) && value(expr[1]) == value(expr[2]);
  return branchesAgree ? nullptr : ofCondition;
}

Doubt Estimator::doubtOfField(const Expr& expr) const {
  if (Doubt ofObject = doubt(expr[0])) {
    return ofObject;
  }
  const auto found = fields_.find({value(expr[0]).object(), expr.id()});
  return found == fields_.end() ? nullptr : found->second;
}

} // namespace lowerc::backends
