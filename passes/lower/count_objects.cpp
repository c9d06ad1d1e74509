// The counting abstraction of German and Sistla. Objects to which nothing refers, and which refer only to static ones,
// differ in nothing but their own state, so it is enough to know how many are in each. A rule gets a copy for each
// state of its objects, and what it does to all that match becomes a transfer or a reset.
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/logic/problem.h"
#include "ir/semantics/interpreter.h"
#include "ir/semantics/values.h"
#include "passes/lower/lower.h"
#include "passes/lower/objects/census.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// What a copy of a rule stands for. A counted argument is given by its position among the selected objects.
struct CountedStep {
  Id rule = none;
  std::vector<Value> arguments;
  std::vector<Id> states;
};

/// What a step makes of a selected object, or of all the others in one state.
struct Fate {
  Instance state;
  std::map<Id, Expr> assigned;
  bool isDeleted = false;
};

/// The copies of one rule for one choice of its arguments.
class CountedFiring {
public:
  CountedFiring(const Rule& original, Selection selection, Census& census)
      : original_(original), selection_(std::move(selection)), census_(census) {}

  std::vector<Rule> run() {
    rule_ = {.name = original_.name,
             .agent = original_.agent,
             .guard = counted(original_.guard, selection_, census_),
             .approximate = original_.approximation(),
             .bound = original_.bound,
             .origin = original_.origin};
    for (const Id state : selection_.states) {
      fates_.push_back({census_.states()[state]});
      rule_.guard = rule_.guard && atLeast(census_.counter(state), Expr::number(selection_.countIn(state)));
    }
    if (rule_.guard.isFalse() || !moveObjects()) {
      return {};
    }
    for (const Effect& effect : original_.effects) {
      perform(effect);
    }
    std::vector<Rule> copies;
    decideValues(rule_.guard, copies);
    return copies;
  }

private:
  bool moveObjects() {
    std::set<Id> moved;
    for (const Move& move : original_.moves) {
      if (!census_.counts(move.object.sort())) {
        rule_.moves.push_back({counted(move.object, selection_, census_), move.from, move.to});
        const auto isSame = [&](const Move& other) { return other.object == rule_.moves.back().object; };
        if (llvm::count_if(rule_.moves, isSame) > 1) {
          return false;
        }
        continue;
      }
      const Id position = selection_.positionOf(move.object);
      if (position == none || !moved.insert(position).second ||
          (move.from != none && fates_[position].state.location != move.from)) {
        return false;
      }
      fates_[position].state.location = move.to;
    }
    return true;
  }

  void perform(const Effect& effect) {
    if (effect.kind == Effect::Kind::New && census_.counts(Sort::ref(effect.owner))) {
      selection_.objects[effect.name] = append(selection_.states, none);
      fates_.push_back({{effect.owner}});
      for (const Id field : census_.model().classes[effect.owner].fields) {
        fates_.back().state.fields[field] = census_.model().fields[field].initial;
      }
      for (const Effect& inner : effect.body) {
        perform(inner);
      }
    } else if (effect.kind == Effect::Kind::ForAll && census_.counts(Sort::ref(effect.owner))) {
      performForAll(effect);
    } else if (census_.counts(effect.object.sort())) {
      if (const Id position = selection_.positionOf(effect.object); position != none) {
        befall(effect, selection_, fates_[position]);
      }
    } else if (effect.kind == Effect::Kind::Assign) {
      const Expr object = counted(effect.object, selection_, census_);
      assign(rule_, Expr::field(object, effect.field, census_.model().fields[effect.field].sort),
             counted(effect.value, selection_, census_));
    } else {
      throw Uncountable();
    }
  }

  void befall(const Effect& effect, const Selection& selection, Fate& fate) {
    if (effect.kind == Effect::Kind::Delete) {
      fate.isDeleted = true;
      return;
    }
    // An assignment out of range stops the step even if it is overwritten, or its object deleted.
    const Expr value = fate.assigned[effect.field] = counted(effect.value, selection, census_);
    const Sort& sort = census_.model().fields[effect.field].sort;
    if (!value.isConstant() || !value.value().fits(sort)) {
      rule_.guard = rule_.guard && inRange(value, sort);
    }
  }

  void performForAll(const Effect& effect) {
    Selection inner = selection_;
    const auto apply = [&](Id position, Fate& fate) {
      inner.objects[effect.name] = position;
      const Expr matches = counted(effect.value, inner, census_);
      const auto isOwn = [&](const Effect& each) {
        return each.object == Expr::variable(effect.name, Sort::ref(effect.owner));
      };
      if (!matches.isConstant() || !llvm::all_of(effect.body, isOwn)) {
        throw Uncountable();
      }
      if (matches.isTrue()) {
        for (const Effect& each : effect.body) {
          befall(each, inner, fate);
        }
      }
    };
    for (Id position = 0; position < countOf(selection_.states); ++position) {
      if (selection_.states[position] != none && fates_[position].state.owner == effect.owner) {
        apply(position, fates_[position]);
      }
    }
    inner.states.push_back(none);
    const Expr guard = rule_.guard;
    for (const Id state : census_.statesOf(effect.owner)) {
      inner.states.back() = state;
      Fate& fate = others_.try_emplace(state, Fate{census_.states()[state]}).first->second;
      apply(countOf(selection_.states), fate);
      const auto isConstant = [](const auto& entry) { return entry.second.isConstant(); };
      if (rule_.guard != guard || !llvm::all_of(fate.assigned, isConstant)) {
        throw Uncountable();
      }
    }
  }

  /// A value that depends on static objects needs a copy for each that it can be.
  void decideValues(const Expr& guard, std::vector<Rule>& copies) {
    census_.spend();
    if (guard.isFalse()) {
      return;
    }
    for (Fate& fate : fates_) {
      for (auto& [field, value] : fate.assigned) {
        if (fate.isDeleted || value.isConstant()) {
          continue;
        }
        const Expr open = value;
        const Sort sort = census_.model().fields[field].sort;
        for (const Value& each : fieldValuesOf(census_.model(), sort)) {
          value = Expr::constant(each, sort);
          decideValues(guard && equal(open, value), copies);
        }
        value = open;
        return;
      }
    }
    copies.push_back(rule_);
    copies.back().guard = guard;
    updateCounters(copies.back());
  }

  Id stateAfter(const Fate& fate) {
    if (fate.isDeleted) {
      return none;
    }
    Instance after = fate.state;
    for (const auto& [field, value] : fate.assigned) {
      after.fields[field] = value.value();
    }
    return census_.idOf(after);
  }

  void updateCounters(Rule& rule) {
    // By state: where its objects that are not selected go, and how many more it gets than those that come there.
    std::map<Id, Id> goesTo;
    std::map<Id, int> gains;
    for (const auto& [state, fate] : others_) {
      if (const Id after = stateAfter(fate); after != state) {
        goesTo[state] = after;
        gains.insert({{state, 0}, {after, 0}});
      }
    }
    for (Id position = 0; position < countOf(fates_); ++position) {
      const Id before = selection_.states[position];
      --gains[lookupOr(goesTo, before, before)];
      ++gains[stateAfter(fates_[position])];
    }
    gains.erase(none);
    for (const auto& [state, gain] : gains) {
      const Expr zero = Expr::number(0);
      Expr sum = goesTo.contains(state) ? zero : census_.counter(state);
      const auto add = [&](const Expr& term) { sum = sum == zero ? term : Expr::apply(Op::Add, {sum, term}); };
      for (const auto& [source, target] : goesTo) {
        if (target == state) {
          add(census_.counter(source));
        }
      }
      if (gain != 0) {
        sum = Expr::apply(gain > 0 ? Op::Add : Op::Subtract, {sum, Expr::number(std::abs(gain))});
      }
      if (sum != census_.counter(state)) {
        rule.effects.push_back(Effect::assign(census_.counter(state), sum));
      }
    }
  }

  const Rule& original_;
  Selection selection_;
  Census& census_;
  Rule rule_;
  std::vector<Fate> fates_;
  std::map<Id, Fate> others_;
};

/// Distinct objects in the wanted states; `none` where there are too few.
std::vector<Id> objectsIn(const State& state, const std::vector<Instance>& states, const std::vector<Id>& wanted) {
  std::vector<Id> picked;
  for (const Id needed : wanted) {
    const auto fits = [&](const auto& entry) {
      const Instance& object = entry.second;
      return object.owner == states[needed].owner && object.location == states[needed].location &&
             object.fields == states[needed].fields && !llvm::is_contained(picked, entry.first);
    };
    const auto found = llvm::find_if(state.objects, fits);
    picked.push_back(found == state.objects.end() ? none : found->first);
  }
  return picked;
}

/// Picks objects in the states that each step needs, by running the model as it was.
Trace liftCounted(const Model& model, const std::vector<Instance>& states, const std::vector<CountedStep>& steps,
                  const Population& population, const Trace& trace) {
  const Interpreter interpreter(model);
  Trace lifted{trace.start};
  std::optional<State> state = interpreter.start(trace.start);
  for (const Step& each : trace.steps) {
    Step& step = lifted.steps.emplace_back(Step{steps[each.rule].rule, steps[each.rule].arguments});
    if (!state) {
      continue;
    }
    const std::vector<Id> picked = objectsIn(*state, states, steps[each.rule].states);
    for (std::size_t index = 0; index < step.arguments.size(); ++index) {
      if (population.has(model.rules[step.rule].parameters[index].sort)) {
        step.arguments[index] = ObjectRef{picked[step.arguments[index].object()]};
      }
    }
    std::optional<Outcome> outcome = interpreter.fire(*state, step);
    state = outcome ? std::optional(std::move(outcome->state)) : std::nullopt;
  }
  return lifted;
}

class ObjectCounter {
public:
  ObjectCounter(const Model& model, const Population& population)
      : before_(model), after_(model), population_(population), census_(population, builder_) {}

  Transformed run() {
    countStatics();
    std::vector<Rule> rules;
    for (std::size_t known = std::string::npos;
         std::exchange(known, census_.states().size()) != census_.states().size();) {
      rules.clear();
      steps_.clear();
      for (Id rule = 0; rule < countOf(before_.rules); ++rule) {
        select({rule}, {}, rules);
      }
    }
    forEachSpecificationExpr(after_, [&](Expr& expr, const Place& /*place*/) { expr = counted(expr, {}, census_); });
    after_.rules.clear();
    Builder naming(after_);
    for (Rule& rule : rules) {
      naming.addRule(std::move(rule));
    }
    Lift lift = [model = before_, states = census_.states(), steps = std::move(steps_), population = population_](
                    const Trace& trace) { return liftCounted(model, states, steps, population, trace); };
    return {std::move(after_), std::move(lift)};
  }

private:
  /// They stay in the model, where nothing reads them any more.
  void countStatics() {
    for (Id object = 0; object < countOf(before_.objects); ++object) {
      Instance state{before_.objects[object].owner, before_.objects[object].location};
      if (population_.classes.contains(state.owner)) {
        for (const Id field : before_.classes[state.owner].fields) {
          state.fields[field] = before_.initialValue({object, field}).value_or(Value());
        }
        const Id counter = census_.counter(census_.idOf(state)).id();
        after_.fields[counter].initial = after_.fields[counter].initial.number() + 1;
      }
    }
  }

  void select(const CountedStep& step, const Selection& selection, std::vector<Rule>& rules) {
    const Rule& rule = before_.rules[step.rule];
    if (step.arguments.size() == rule.parameters.size()) {
      for (Rule& copy : CountedFiring(rule, selection, census_).run()) {
        rules.push_back(std::move(copy));
        steps_.push_back({step.rule, step.arguments, selection.states});
      }
      return;
    }
    const Parameter& parameter = rule.parameters[step.arguments.size()];
    const auto goOn = [&](const Value& argument, Selection next) {
      if (census_.counts(parameter.sort)) {
        next.objects[parameter.name] = argument.object();
      } else {
        next.constants[parameter.name] = Expr::constant(argument, parameter.sort);
      }
      CountedStep longer = step;
      longer.arguments.push_back(argument);
      select(longer, next, rules);
    };
    if (!census_.counts(parameter.sort)) {
      for (const Value& value : before_.valuesOf(parameter.sort)) {
        goOn(value, selection);
      }
      return;
    }
    for (Id position = 0; position < countOf(selection.states); ++position) {
      if (census_.states()[selection.states[position]].owner == parameter.sort.id) {
        goOn(ObjectRef{position}, selection);
      }
    }
    for (const Id state : census_.statesOf(parameter.sort.id)) {
      Selection next = selection;
      const Id position = append(next.states, state);
      goOn(ObjectRef{position}, std::move(next));
    }
  }

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  const Population& population_;
  Census census_;
  std::vector<CountedStep> steps_;
};

bool mayBeCountable(const Model& model, const Population& population) {
  constexpr std::int64_t widestRange = 1000;
  const auto suitsField = [&](const Field& field) {
    return !population.has(field.sort) &&
           (!population.classes.contains(field.owner) || (isSmall(field.sort, widestRange) && !field.arbitrary));
  };
  const auto suitsRule = [&](const Rule& rule) {
    return llvm::all_of(rule.parameters,
                        [&](const Parameter& parameter) { return isSmall(parameter.sort, widestRange); });
  };
  const auto suitsQuery = [&](const Query& query) { return asksOnlyAboutStates(model, query); };
  return !population.classes.empty() && model.monitors.empty() && llvm::all_of(model.fields, suitsField) &&
         llvm::all_of(model.rules, suitsRule) && llvm::all_of(model.queries, suitsQuery);
}

} // namespace

Transformed countObjects(const Model& model) {
  const Population population(model);
  try {
    return mayBeCountable(model, population) ? ObjectCounter(model, population).run() : Transformed{model};
  } catch (const Uncountable&) {
    return {model};
  }
}

} // namespace lowerc::passes
