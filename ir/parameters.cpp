#include "ir/parameters.h"

#include "ir/state.h"

#include <set>

namespace lowerc::ir {

Id constrainedParameter(const Rule& rule, const Expr& conjunct) {
  std::set<Id> read;
  const bool readsState = conjunct.contains([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      read.insert(rule.findParameter(node.name()));
    }
    return !node.isConstant() && !node.is(Op::Variable) && !isFunction(node.op());
  });
  return !readsState && read.size() == 1 ? *read.begin() : none;
}

Expr constraintOn(const Rule& rule, Id parameter) {
  std::vector<Expr> conjuncts = rule.guard.conjuncts();
  std::erase_if(conjuncts, [&](const Expr& conjunct) { return constrainedParameter(rule, conjunct) != parameter; });
  return allOf(conjuncts);
}

std::optional<Value> findStandIn(const Model& model, const Rule& rule, Id index) {
  const Parameter& parameter = rule.parameters[index];
  const Expr constraint = constraintOn(rule, index);
  std::vector<Value> candidates = {Value::defaultOf(parameter.sort), Value(true), std::string("0")};
  constraint.visit([&](const Expr& node) {
    if (node.isConstant()) {
      candidates.push_back(node.value());
    }
    if (node.isConstant() && node.value().isNumber()) {
      for (const int offset : {0, 1, -1}) {
        const Number near = node.value().number() + offset;
        candidates.insert(candidates.end(), {near, near.str()});
      }
    }
  });
  for (const Value& value : candidates) {
    if (!value.isRef() && value.fits(parameter.sort) &&
        evaluate(model, {}, constraint, {{parameter.name, value}}).truth()) {
      return value;
    }
  }
  return std::nullopt;
}

} // namespace lowerc::ir
