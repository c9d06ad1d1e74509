// That no values let a rule fire is a statement about all values, which a solver is poor at. It is approached by
// counterexample-guided instantiation: whenever a state that seemed stuck has a step, that step's arguments are put in
// terms of the state, and the instance is added to what a stuck state has to exclude.
#include "backends/smt/target.h"

#include "ir/variables.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

/// A condition on the state and the parameters under which the rule can fire.
Expr enablingOf(const Model& model, const Rule& rule) {
  Expr condition = rule.guard;
  for (const Move& move : rule.moves) {
    condition =
        (move.from != none ? Expr::at(move.object, move.from) : !equal(move.object, Expr::object(none, none))) &&
        condition;
    for (const Move* other = rule.moves.data(); other != &move; ++other) {
      condition =
          other->object.sort() == move.object.sort() ? condition && !equal(other->object, move.object) : condition;
    }
  }
  const std::function<Expr(const Effect&)> staysInRange = [&](const Effect& effect) {
    Expr inner;
    llvm::for_each(effect.body, [&](const Effect& each) { inner = inner && staysInRange(each); });
    if (effect.kind == Effect::Kind::Assign && model.fields[effect.field].sort.is(Sort::Kind::Range)) {
      const Sort& sort = model.fields[effect.field].sort;
      return Expr::apply(Op::GreaterEqual, {effect.value, Expr::number(sort.low)}) &&
             Expr::apply(Op::LessEqual, {effect.value, Expr::number(sort.high)});
    }
    if (effect.kind == Effect::Kind::ForAll && !inner.isTrue()) {
      return Expr::quantifier(Op::Forall, effect.name, effect.owner, !effect.value || inner);
    }
    return effect.kind == Effect::Kind::Case ? !effect.value || inner : inner;
  };
  llvm::for_each(rule.effects, [&](const Effect& effect) { condition = condition && staysInRange(effect); });
  return condition;
}

/// What the condition compares the parameter with, which may be a field of a quantified object.
std::vector<Expr> partnersOf(const Expr& condition, const Expr& parameter) {
  std::vector<Expr> partners;
  condition.visit([&](const Expr& node) {
    for (std::size_t side = 0; isComparison(node.op()) && side < 2; ++side) {
      if (node[side] == parameter && !node[1 - side].isConstant()) {
        partners.push_back(node[1 - side]);
      }
    }
  });
  return partners;
}

/// Replaces one parameter by terms that have its value, or another that does as well.
class Instantiation {
public:
  Instantiation(const Model& model, const State& state, Bindings arguments)
      : model_(model), state_(state), arguments_(std::move(arguments)) {}

  Expr without(const Expr& condition, const Parameter& parameter, const Value& value) const {
    for (const Expr& partner : partnersOf(condition, parameter.expr())) {
      for (const Expr& candidate : near(partner, parameter.sort, value)) {
        if (const Expr instance = with(condition, parameter, candidate);
            isClosed(instance) && evaluate(model_, state_, instance, arguments_).truth()) {
          return instance;
        }
      }
    }
    return withVariable(condition, parameter.name, Expr::constant(value, parameter.sort));
  }

private:
  bool isClosed(const Expr& expr) const {
    return llvm::all_of(freeVariablesOf(expr), [&](const std::string& name) {
      return llvm::is_contained(llvm::make_first_range(arguments_), name);
    });
  }

  std::vector<Expr> near(const Expr& partner, const Sort& sort, const Value& value) const {
    if (!sort.isUnbounded() || !sort.accepts(partner.sort())) {
      return sort == partner.sort() && !sort.is(Sort::Kind::Ref) ? std::vector{partner} : std::vector<Expr>();
    }
    std::vector<Expr> candidates = {partner};
    if (sort.isNumeric()) {
      candidates.push_back(Expr::apply(Op::Add, {partner, Expr::number(1)}));
      candidates.push_back(Expr::apply(Op::Subtract, {partner, Expr::number(1)}));
    }
    if (sort.isNumeric() && isClosed(partner)) {
      candidates.push_back(Expr::apply(
          Op::Add, {partner, Expr::number(value.number() - evaluate(model_, state_, partner, arguments_).number())}));
    }
    return candidates;
  }

  /// A field of a quantified object stands for that field of any object.
  Expr with(const Expr& condition, const Parameter& parameter, const Expr& term) const {
    std::optional<Expr> object;
    term.visit([&](const Expr& node) {
      object = node.is(Op::Variable) && node.sort().is(Sort::Kind::Ref) && !isClosed(node) ? node : object;
    });
    if (!object || term.contains([](const Expr& node) { return isQuantifier(node.op()); })) {
      return isClosed(term) && !freeVariablesOf(term).contains(parameter.name)
                 ? withVariable(condition, parameter.name, term)
                 : Expr::boolean(false);
    }
    const Expr source = Expr::variable("source of " + parameter.name, object->sort());
    const Expr value = withVariable(term, object->name(), source);
    return freeVariablesOf(value).size() == 1 ? Expr::quantifier(Op::Exists, source.name(), source.sort().id,
                                                                 withVariable(condition, parameter.name, value))
                                              : Expr::boolean(false);
  }

  const Model& model_;
  const State& state_;
  Bindings arguments_;
};

} // namespace

Progress::Progress(const Model& model) : model_(model) {
  for (const Rule& rule : model.rules) {
    if (rule.parameters.empty()) {
      conditions_.push_back(enablingOf(model, rule));
    }
  }
}

bool Progress::learn(const State& state, const Step& step) {
  const Rule& rule = model_.rules[step.rule];
  Expr condition = enablingOf(model_, rule);
  // A parameter that is gone must not come back through the term for another.
  Bindings open = bindAll(rule.parameters, step.arguments);
  for (const Parameter& parameter : llvm::reverse(rule.parameters)) {
    condition = Instantiation(model_, state, open).without(condition, parameter, open.back().second);
    open.pop_back();
  }
  const bool isNew = !llvm::is_contained(conditions_, condition) && evaluate(model_, state, condition).truth();
  if (isNew) {
    conditions_.push_back(condition);
  }
  return isNew;
}

std::vector<Id> rulesWhere(const Model& model, const std::function<bool(const Rule&)>& test) {
  std::vector<Id> rules;
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    rules.resize(rules.size() + (test(model.rules[rule]) ? 1 : 0), rule);
  }
  return rules;
}

z3::expr isIn(Machine& machine, const Situation& state, const Target& target, const Progress& progress) {
  Terms& terms = machine.terms();
  const Model& model = terms.model();
  const auto mayBeStuck = [&] { return terms.translate(!anyOf(progress.conditions()), state); };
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
