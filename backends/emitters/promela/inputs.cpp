// SPIN cannot undo a choice that turns out to be impossible, and an option for each joint action would be exponential.
// But most conditions read one input, as an agent's protocol does, so inputs can be chosen in small, separate bundles.
#include "backends/emitters/promela/steps.h"
#include "ir/analysis/subterms.h"
#include "ir/core/walk.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

/// Calls `see` with each combination of the variables' values and what the condition then comes to. Returns false,
/// without any call, if they are too many.
bool forEachValuation(const FlatModel& flat, const std::vector<Expr>& variables, const Expr& condition,
                      const std::function<void(const std::vector<Value>&, const Expr&)>& see) {
  constexpr double mostCombinations = 2000;
  double combinations = 1;
  std::vector<std::vector<Value>> domains;
  for (const Expr& variable : variables) {
    const Sort& sort = variable.sort();
    if (static_cast<double>(sort.high) - static_cast<double>(sort.low) > mostCombinations) {
      return false;
    }
    domains.push_back(isInput(variable) ? flat.model().valuesOf(sort) : flat.grounding.valuesOf(variable.id()));
    combinations *= countOf(domains.back());
  }
  if (combinations > mostCombinations) {
    return false;
  }
  forEachCombination(domains, [&](const std::vector<Value>& values) {
    const Expr fixed = condition.rewrite([&](const Expr& node) {
      const auto found = node.is(Op::Variable) ? llvm::find(variables, node) : variables.end();
      return found == variables.end() ? node : Expr::constant(values[found - variables.begin()], node.sort());
    });
    see(values, substitute(fixed, {}));
    return true;
  });
  return true;
}

/// All that must hold for the transition to be possible.
std::vector<Expr> conditionsOf(const FlatModel& flat, const Transition& transition) {
  std::vector<Expr> conditions = transition.isPossible().conjuncts();
  for (const std::vector<Case>& choice : transition.choices) {
    std::vector<Expr> holding;
    std::vector<Expr> possible;
    for (const Case& option : choice) {
      holding.push_back(option.when);
      possible.push_back(isPossible(flat, option));
    }
    if (holding != possible) {
      conditions.push_back(anyOf(possible) || !anyOf(holding));
    }
  }
  return conditions;
}

void addBundle(const FlatModel& flat, const std::vector<Expr>& inputs, const Expr& condition, InputPlan& plan) {
  InputPlan::Bundle bundle{inputs};
  std::vector<Expr> whens;
  const auto addOption = [&](const std::vector<Value>& values, const Expr& when) {
    if (!when.isFalse()) {
      bundle.options.push_back({when, values});
      whens.push_back(when);
    }
  };
  if (!condition.isTrue() && forEachValuation(flat, inputs, condition, addOption)) {
    plan.entry = plan.entry && anyOf(whens);
    plan.bundles.push_back(std::move(bundle));
  } else {
    llvm::append_range(plan.free, inputs);
    plan.test = plan.test && condition;
  }
}

} // namespace

Expr isPossible(const FlatModel& flat, const Case& option) {
  Expr possible = option.when;
  for (const Expr& fits : llvm::make_second_range(option.fits)) {
    // A case mostly tests the bound itself, and the check would tie the inputs that it reads together for nothing.
    bool mayOverflow = false;
    const auto see = [&](const std::vector<Value>& /*values*/, const Expr& rest) { mayOverflow |= !rest.isFalse(); };
    if (!forEachValuation(flat, subtermsWhere(fits, isVariable), option.when && !fits, see) || mayOverflow) {
      possible = possible && fits;
    }
  }
  return possible;
}

InputPlan planInputs(const FlatModel& flat, const Transition& transition) {
  InputPlan plan;
  llvm::EquivalenceClasses<Id> tied;
  for (const Transition::Input& input : transition.inputs) {
    tied.insert(input.variable.id());
  }
  std::vector<std::pair<Id, Expr>> conditions;
  for (const Expr& condition : conditionsOf(flat, transition)) {
    const std::vector<Expr> inputs = subtermsWhere(condition, isInput);
    if (inputs.empty()) {
      plan.entry = plan.entry && condition;
      continue;
    }
    for (const Expr& input : inputs) {
      tied.unionSets(inputs.front().id(), input.id());
    }
    conditions.emplace_back(inputs.front().id(), condition);
  }
  std::map<Id, std::pair<std::vector<Expr>, Expr>> bundles;
  for (const Transition::Input& input : transition.inputs) {
    bundles[tied.getLeaderValue(input.variable.id())].first.push_back(input.variable);
  }
  for (const auto& [input, condition] : conditions) {
    Expr& all = bundles[tied.getLeaderValue(input)].second;
    all = all && condition;
  }
  for (const auto& [inputs, condition] : llvm::make_second_range(bundles)) {
    addBundle(flat, inputs, condition, plan);
  }
  return plan;
}

} // namespace lowerc::backends::promela
