#include "backends/smt/target.h"

namespace lowerc::backends::smt {

using namespace ir;

std::vector<Id> rulesWhere(const Model& model, const std::function<bool(const Rule&)>& test) {
  std::vector<Id> rules;
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    rules.resize(rules.size() + (test(model.rules[rule]) ? 1 : 0), rule);
  }
  return rules;
}

z3::expr isIn(Machine& machine, const Situation& state, const Target& target, const std::vector<Expr>& progress) {
  Terms& terms = machine.terms();
  const Model& model = terms.model();
  const auto mayBeStuck = [&] { return terms.translate(!anyOf(progress), state); };
  switch (target.kind) {
  case Target::Kind::Condition:
    return terms.translate(target.condition, state);
  case Target::Kind::Marked:
    return machine.isMarked(state, target.monitor);
  case Target::Kind::Deadlock:
    return mayBeStuck() && !terms.translate(model.allFinal(), state);
  case Target::Kind::BadEnd:
    return machine.isInOneOf(state, target.monitor, model.monitors[target.monitor].offending) ||
           (mayBeStuck() && !machine.isMarked(state, target.monitor));
  default:
    return machine.step(state, rulesWhere(model, [](const Rule& rule) { return !rule.bound.empty(); })).canFire;
  }
}

} // namespace lowerc::backends::smt
