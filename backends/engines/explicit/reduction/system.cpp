#include "backends/engines/explicit/reduction/system.h"

#include "ir/analysis/subterms.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::reduction {

using namespace ir;

System::System(const FlatModel& flat, const std::vector<Watch>& watches, Domains domains, WorkBudget& budget)
    : flat(flat), watches(watches), domains(std::move(domains)) {
  for (const Expr& part : operandsUnder(Op::Or, flat.excluded)) {
    if (part.is(Op::Variable) && flat.variables()[part.id()].initial == Value(false)) {
      cutBits.push_back(part.id());
      this->domains.narrow(part.id(), {0});
    }
  }
  for (Id id = 0; id < transitions(); ++id) {
    addTransition(id, budget);
  }
  for (Id id = 0; id < transitions(); ++id) {
    if (const Transition& transition = flat.transitions[id]; !transition.inRange.isTrue()) {
      overflows.emplace_back(id, append(actions, actionOf(transition.guard && !transition.inRange, budget)));
    }
  }
  for (const Watch& watch : watches) {
    std::vector<Id>& ways = waysOf.emplace_back();
    if (!watch.onlyIfStuck) {
      for (const Expr& way : operandsUnder(Op::Or, uncut(watch.condition, budget))) {
        ways.push_back(append(actions, actionOf(way, budget)));
      }
    }
  }
}

Action System::actionOf(const Expr& guard, WorkBudget& budget) const {
  budget.spend(sizeof(Action));
  Action action;
  action.conditions = {guard};
  // What one conjunct fixes can leave another with a single variable.
  for (bool hasNarrowed = true; hasNarrowed && action.isPossible;) {
    hasNarrowed = false;
    const Expr rest = domains.specialise(allOf(std::exchange(action.conditions, {})), action.needs, budget);
    for (const Expr& factor : operandsUnder(Op::And, rest)) {
      const std::vector<Id> variables = variablesOf({factor}, budget);
      if (variables.size() == 1 && !domains.isWide(variables.front())) {
        const Id variable = variables.front();
        Codes codes = domains.satisfying(factor, variable, action.needs, budget);
        action.isPossible = action.isPossible && !codes.empty();
        hasNarrowed = hasNarrowed || codes.size() == 1;
        budget.spend(cost::make + codes.size() * sizeof(std::int64_t));
        if (codes != domains.of(variable)) {
          action.needs[variable] = std::move(codes);
        }
      } else if (!factor.isTrue()) {
        action.isPossible = action.isPossible && !factor.isFalse();
        action.conditions.push_back(factor);
      }
    }
  }
  return action.isPossible ? action : Action{.isPossible = false};
}

void System::addTransition(Id id, WorkBudget& budget) {
  const Transition& transition = flat.transitions[id];
  std::vector<Expr> breaches;
  for (const Id bit : cutBits) {
    if (const auto found = transition.assignments.find(bit); found != transition.assignments.end()) {
      breaches.push_back(uncut(found->second, budget));
    }
  }
  const Expr breach = anyOf(breaches);
  if (!breach.isFalse()) {
    cuts.emplace(id, uncut(transition.isPossible(), budget) && breach);
  }
  Action& action = actions.emplace_back(actionOf(transition.isPossible() && !breach, budget));
  for (const auto& [variable, value] : transition.assignments) {
    budget.spend(cost::make);
    const Expr assigned = domains.specialise(value, action.needs, budget);
    const bool changes = assigned != domains.specialise(flat.grounding.variableExpr(variable), action.needs, budget);
    if (action.isPossible && changes && !llvm::is_contained(cutBits, variable)) {
      action.assignments.emplace(variable, assigned);
    }
  }
}

} // namespace lowerc::backends::reduction
