#include "backends/engines/smt/engine.h"
#include "backends/simulation/solver.h"
#include "ir/analysis/histories.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::size_t mostTrials = 4096;

/// Without those that a conjunct about this parameter alone rules out.
std::vector<Value> plausibleValues(const Model& model, const State& state, const Rule& rule, Id parameter) {
  const std::vector<Expr> conditions = conditionsOf(rule);
  std::vector<Value> values = candidatesFor(model, state, rule, parameter, conditions);
  for (const Expr& condition : allOf(conditions).conjuncts()) {
    if (parametersIn(rule, condition) == std::vector{parameter}) {
      std::erase_if(values, [&](const Value& value) {
        return !evaluate(model, state, condition, {{rule.parameters[parameter].name, value}}).truth();
      });
    }
  }
  return values;
}

} // namespace

std::vector<Outcome> outcomesOf(const Model& model, const State& state, Id rule, const GivenArguments& given,
                                std::size_t most) {
  const Rule& fired = model.rules[rule];
  const Interpreter interpreter(model);
  if (!interpreter.mightFire(state, fired)) {
    return {};
  }
  std::vector<std::vector<Value>> candidates;
  for (Id index = 0; index < countOf(fired.parameters); ++index) {
    const std::optional<Value> value = index < countOf(given) ? given[index] : std::nullopt;
    candidates.push_back(value ? std::vector{*value} : plausibleValues(model, state, fired, index));
  }
  std::vector<Outcome> outcomes;
  std::size_t trials = 0;
  const auto tryArguments = [&](const std::vector<Value>& arguments) {
    forEachCombination(interpreter.allowedCases(state, fired, arguments), [&](const std::vector<Id>& cases) {
      if (std::optional<Outcome> outcome = interpreter.fire(state, {rule, arguments, cases})) {
        outcomes.push_back(std::move(*outcome));
      }
      return outcomes.size() < most && ++trials < mostTrials;
    });
    return outcomes.size() < most && ++trials < mostTrials;
  };
  forEachCombination(candidates, tryArguments);
  if (outcomes.empty() && std::exchange(trials, 0) >= mostTrials) {
    if (const auto arguments = solve(model, state, fired, conditionsOf(fired), candidates)) {
      tryArguments(*arguments);
    }
  }
  if (std::optional<Outcome> solved = outcomes.empty() ? solvedOutcome(model, state, rule, given) : std::nullopt) {
    outcomes.push_back(std::move(*solved));
  }
  return outcomes;
}

std::optional<Outcome> solvedOutcome(const Model& model, const State& state, Id rule, const GivenArguments& given) {
  const Rule& fired = model.rules[rule];
  bool hasOpenData = false;
  for (Id index = 0; index < countOf(fired.parameters); ++index) {
    hasOpenData |= fired.parameters[index].sort.isUnbounded() && (index >= countOf(given) || !given[index]);
  }
  // The solver knows no other objects than static ones and histories.
  const std::set<Id> histories = hasOpenData ? historyClasses(model) : std::set<Id>();
  const auto isKnown = [&](const auto& object) {
    return object.first < countOf(model.objects) || histories.contains(object.second.owner);
  };
  if (!hasOpenData || !llvm::all_of(state.objects, isKnown)) {
    return std::nullopt;
  }
  const std::optional<Step> step = solveStep(model, state, rule, given);
  return step ? Interpreter(model).fire(state, *step) : std::nullopt;
}

} // namespace lowerc::backends
