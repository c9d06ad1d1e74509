// The may-happen-in-parallel analysis of Naumovich and Avrunin, as a least fixed point over pairs: what an action
// brings about may hold together with whatever may hold together with all that it requires. It covers the values of
// variables as well as the locations of tasks, as Haslum and Geffner's h² does, since a join or a lock is often a
// variable.
#include "backends/engines/flavers/parallelism.h"

#include "backends/common/budget.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::flavers {

using namespace ir;

Parallelism::Parallelism(const Net& net, const Resources& resources)
    : net_(net), reachable_(net.modelFacts()), mayFire_(net.actions().size()) {
  checkBudget(resources, std::size_t{reachable_.size()} * reachable_.size() / 8);
  together_.resize(reachable_.size(), reachable_);
  const Valuation start = net.start();
  for (Id variable = 0; variable < net.modelVariables(); ++variable) {
    for (const Fact fact : net.possibleFacts(variable, {&start})) {
      reachable_.set(fact);
    }
  }
  for (const Fact fact : reachable_.set_bits()) {
    const Id variable = net.variableOf(fact);
    together_[fact] = reachable_;
    together_[fact].reset(net.firstFact(variable), net.firstFact(variable + 1)).set(fact);
  }
  // An action is tried again only if something has been learnt about a fact that it requires.
  changedAt_.resize(reachable_.size(), clock_);
  std::vector<std::uint64_t> triedAt(net.actions().size(), 0);
  for (bool changed = true; std::exchange(changed, false);) {
    checkBudget(resources);
    for (Id id = 0; id < countOf(net.actions()); ++id) {
      const Action& action = net.actions()[id];
      const auto hasNews = [&](const Requirement& requirement) {
        return llvm::any_of(requirement.facts, [&](Fact fact) { return changedAt_[fact] > triedAt[id]; });
      };
      if (!action.requirements.empty() && llvm::none_of(action.requirements, hasNews)) {
        continue;
      }
      triedAt[id] = clock_++;
      if (const std::optional<FactSet> facts = before(action)) {
        mayFire_[id] = true;
        changed = apply(action, *facts) || changed;
      }
    }
  }
}

bool Parallelism::narrowBy(Id variable, FactSet& facts) const {
  const Fact end = net_.firstFact(variable + 1);
  Fact fact = facts.find_first_in(net_.firstFact(variable), end);
  if (fact == none) {
    return false;
  }
  FactSet company = together_[fact];
  while (fact + 1 < end && (fact = facts.find_first_in(fact + 1, end)) != none) {
    company |= together_[fact];
  }
  facts &= company;
  return true;
}

std::optional<FactSet> Parallelism::before(const Action& action) const {
  FactSet facts = reachable_;
  for (const Requirement& requirement : action.requirements) {
    facts.reset(net_.firstFact(requirement.variable), net_.firstFact(requirement.variable + 1));
    for (const Fact fact : requirement.facts) {
      facts[fact] = reachable_[fact];
    }
  }
  for (const Requirement& requirement : action.requirements) {
    if (!narrowBy(requirement.variable, facts)) {
      return std::nullopt;
    }
  }
  const auto mayHold = [&](const Term& test) {
    const bool readsMonitor = !test.reads.empty() && test.reads.back() >= net_.modelVariables();
    return readsMonitor || net_.mayBe(test, true, {nullptr, &facts});
  };
  const auto isMet = [&](const Requirement& each) {
    return llvm::any_of(each.facts, [&](Fact fact) { return facts.test(fact); });
  };
  return llvm::all_of(action.requirements, isMet) && llvm::all_of(action.tests, mayHold)
             ? std::optional(std::move(facts))
             : std::nullopt;
}

FactSet Parallelism::after(const Action& action, FactSet before) const {
  std::vector<Fact> brought;
  for (const Update& update : action.updates) {
    llvm::append_range(brought, net_.outcomes(update, {nullptr, &before}));
  }
  for (const Update& update : action.updates) {
    before.reset(net_.firstFact(update.variable), net_.firstFact(update.variable + 1));
  }
  for (const Fact fact : brought) {
    before.set(fact);
  }
  return before;
}

bool Parallelism::apply(const Action& action, const FactSet& before) {
  const FactSet facts = after(action, before);
  bool changed = false;
  FactSet added;
  for (const Update& update : action.updates) {
    const Fact first = net_.firstFact(update.variable);
    const Fact end = net_.firstFact(update.variable + 1);
    for (Fact fact = facts.find_first_in(first, end); fact != none; fact = facts.find_first_in(fact + 1, end)) {
      added = facts;
      added.reset(first, end).set(fact).reset(together_[fact]);
      for (const Fact other : added.set_bits()) {
        together_[other].set(fact);
        changedAt_[other] = changedAt_[fact] = clock_;
        changed = true;
      }
      together_[fact] |= added;
      reachable_.set(fact);
    }
  }
  return changed;
}

} // namespace lowerc::backends::flavers
