// That no values let a rule fire is a statement about all values, which a solver is poor at. It is approached by
// counterexample-guided instantiation: whenever a state that seemed stuck has a step, that step's arguments are put in
// terms of the state, and the instance is added to what a stuck state has to exclude.
#include "backends/engines/smt/progress.h"

#include "ir/analysis/rules.h"
#include "ir/build/expressions.h"
#include "ir/core/expr.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

Expr enablingOf(const Model& model, const Rule& rule) {
  Expr condition = canMove(rule) && rule.guard;
  const std::function<Expr(const Effect&)> staysInRange = [&](const Effect& effect) {
    Expr inner;
    for (const Effect& each : effect.body) {
      inner = inner && staysInRange(each);
    }
    if (effect.kind == Effect::Kind::Assign) {
      return inRange(effect.value, model.fields[effect.field].sort);
    }
    if (effect.kind == Effect::Kind::ForAll && !inner.isTrue()) {
      return Expr::quantifier(Op::Forall, effect.name, effect.owner, !effect.value || inner);
    }
    return effect.kind == Effect::Kind::Case ? !effect.value || inner : inner;
  };
  for (const Effect& effect : rule.effects) {
    condition = condition && staysInRange(effect);
  }
  return withoutDefinedParameters(rule, condition);
}

namespace {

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
      if (node.is(Op::Variable) && node.sort().is(Sort::Kind::Ref) && !isClosed(node)) {
        object = node;
      }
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

/// A parameter that is only tested by itself, and otherwise only for equality, can take a value that nothing else has.
class FreshValue {
public:
  FreshValue(const Expr& condition, const Parameter& parameter) : parameter_(parameter.expr()) {
    for (const Expr& part : condition.conjuncts()) {
      const Expr& test = part.is(Op::Not) ? part[0] : part;
      const Expr* text = testedString(test);
      const bool isBound =
          isComparison(part.op()) && !isEquality(part.op()) && part[0] == parameter_ && part[1].isConstant();
      if (isBound || (text != nullptr && *text == parameter_)) {
        own_.push_back(part);
      } else {
        rest_ = rest_ && differing(part);
      }
    }
  }

  bool applies() const {
    return parameter_.sort().isUnbounded() && rivals_ > 0 && !freeVariablesOf(rest_).contains(parameter_.name());
  }
  /// What is left of the condition.
  const Expr& rest() const { return rest_; }
  /// The number of its comparisons, each of which rules out one value for each object.
  std::size_t rivals() const { return rivals_; }

  /// Whether its own tests leave at least so many values or, without a count, infinitely many.
  bool hasValues(std::optional<std::size_t> count, StringSolver& strings) const {
    if (parameter_.sort().is(Sort::Kind::String)) {
      StringSolver::Constraints demands;
      for (const Expr& part : own_) {
        demands[strings.numberOf(part.is(Op::Not) ? part[0] : part)] = !part.is(Op::Not);
      }
      const auto isRight = [&](const std::string& text) { return strings.meets(demands, text); };
      return count ? static_cast<std::size_t>(llvm::count_if(strings.find(demands, *count).strings, isRight)) >= *count
                   : strings.isEndless(demands);
    }
    std::optional<Number> least;
    std::optional<Number> most;
    for (const Expr& part : own_) {
      const Number& bound = part[1].value().number();
      if (part.is(Op::Less) || part.is(Op::LessEqual)) {
        most = std::min(bound, most.value_or(bound));
      } else {
        least = std::max(bound, least.value_or(bound));
      }
    }
    const bool isDense = parameter_.sort().is(Sort::Kind::Decimal);
    return !least || !most || (isDense ? *least < *most : count && *most - *least > static_cast<std::int64_t>(*count));
  }

private:
  Expr differing(const Expr& expr) {
    for (std::size_t side = 0; isEquality(expr.op()) && side < 2; ++side) {
      const Expr& other = expr[1 - side];
      if (expr[side] == parameter_ && (other.isConstant() || other.is(Op::Field) || other.is(Op::Variable))) {
        ++rivals_;
        return Expr::boolean(expr.is(Op::NotEqual));
      }
    }
    return expr.mapOperands([&](const Expr& operand) { return differing(operand); });
  }

  Expr parameter_;
  std::vector<Expr> own_;
  Expr rest_;
  std::size_t rivals_ = 0;
};

} // namespace

Progress::Progress(const Model& model, StringSolver& strings, std::size_t longestRun)
    : model_(model), strings_(strings) {
  for (const Rule& rule : model.rules) {
    mostObjects_ =
        std::max<std::size_t>(mostObjects_, longestRun * llvm::count_if(rule.effects, std::mem_fn(&Effect::creates)));
    if (rule.parameters.empty()) {
      add(enablingOf(model, rule), true);
    }
  }
}

bool Progress::add(const Expr& condition, bool isAlwaysRight) {
  if (llvm::is_contained(inShortRuns_, condition)) {
    return false;
  }
  inShortRuns_.push_back(condition);
  if (isAlwaysRight) {
    always_.push_back(condition);
  }
  return true;
}

Expr instanceOf(const Model& model, const Step& step, bool takesFields, bool keepsApproximate) {
  const Rule& rule = model.rules[step.rule];
  Expr condition = enablingOf(model, rule);
  for (const auto& [parameter, value] : llvm::zip(rule.parameters, step.arguments)) {
    if (keepsApproximate && !parameter.approximate.empty()) {
      continue;
    }
    Expr term = Expr::constant(value, parameter.sort);
    if (takesFields) {
      for (const Expr& partner : partnersOf(condition, parameter.expr())) {
        const bool isCell = partner.is(Op::Field) && partner[0].isConstant() && !partner.sort().is(Sort::Kind::Ref);
        if (isCell && partner.sort() == parameter.sort) {
          term = partner;
        }
      }
    }
    condition = withVariable(condition, parameter.name, term);
  }
  return condition;
}

void Progress::suggest(const Step& step) {
  for (const bool takesFields : {false, true}) {
    add(instanceOf(model_, step, takesFields, false), true);
  }
}

bool Progress::learn(const State& state, const Step& step) {
  const Rule& rule = model_.rules[step.rule];
  bool isNew = false;
  for (const bool triesFresh : {false, true}) {
    Expr condition = enablingOf(model_, rule);
    bool isAlwaysRight = true;
    // A parameter that is gone must not come back through the term for another.
    Bindings open = bindAll(rule.parameters, step.arguments);
    for (const Parameter& parameter : llvm::reverse(rule.parameters)) {
      const FreshValue fresh(condition, parameter);
      if (triesFresh && fresh.applies() && evaluate(model_, state, fresh.rest(), open).truth() &&
          fresh.hasValues(fresh.rivals() * (mostObjects_ + model_.objects.size() + 1) + 1, strings_)) {
        isAlwaysRight = isAlwaysRight && fresh.hasValues(std::nullopt, strings_);
        condition = fresh.rest();
      } else {
        condition = Instantiation(model_, state, open).without(condition, parameter, open.back().second);
      }
      open.pop_back();
    }
    isNew = (evaluate(model_, state, condition).truth() && add(condition, isAlwaysRight)) || isNew;
  }
  return isNew;
}

} // namespace lowerc::backends::smt
