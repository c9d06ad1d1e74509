// The may-happen-in-parallel analysis of Naumovich and Avrunin, as a pair relation. It covers the values of variables
// as well as the locations of tasks, since a join or a lock is often a variable.
#include "backends/engines/flavers/parallelism.h"

#include "backends/common/budget.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::flavers {

using namespace ir;

Parallelism::Parallelism(const Net& net, const Resources& resources) : net_(net), mayFire_(net.actions().size()) {
  const FactSet initial = net.initialFacts();
  checkBudget(resources, std::size_t{initial.size()} * initial.size() / 8);
  pairs_ = PairRelation(net.modelFacts());
  for (Id variable = 0; variable < net.modelVariables(); ++variable) {
    pairs_.start(initial, net.firstFact(variable), net.firstFact(variable + 1));
  }
  std::vector<PairRelation::Time> triedAt(net.actions().size());
  for (PairRelation::Time sweptAt = 0; std::exchange(sweptAt, pairs_.now()) < pairs_.now();) {
    checkBudget(resources);
    for (Id id = 0; id < countOf(net.actions()); ++id) {
      const Action& action = net.actions()[id];
      const auto hasNews = [&](const Requirement& requirement) {
        return llvm::any_of(requirement.facts, [&](Fact fact) { return pairs_.hasChangedSince(fact, triedAt[id]); });
      };
      if (!action.requirements.empty() && llvm::none_of(action.requirements, hasNews)) {
        continue;
      }
      triedAt[id] = pairs_.now();
      if (const std::optional<FactSet> facts = before(action)) {
        mayFire_[id] = true;
        apply(action, *facts);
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
  FactSet company = pairs_.partnersOf(fact);
  while (fact + 1 < end && (fact = facts.find_first_in(fact + 1, end)) != none) {
    company |= pairs_.partnersOf(fact);
  }
  facts &= company;
  return true;
}

std::optional<FactSet> Parallelism::before(const Action& action) const {
  FactSet facts = reachable();
  for (const Requirement& requirement : action.requirements) {
    facts.reset(net_.firstFact(requirement.variable), net_.firstFact(requirement.variable + 1));
    for (const Fact fact : requirement.facts) {
      facts[fact] = reachable()[fact];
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

void Parallelism::apply(const Action& action, const FactSet& before) {
  const FactSet facts = after(action, before);
  for (const Update& update : action.updates) {
    const Fact first = net_.firstFact(update.variable);
    const Fact end = net_.firstFact(update.variable + 1);
    for (Fact fact = facts.find_first_in(first, end); fact != none; fact = facts.find_first_in(fact + 1, end)) {
      pairs_.addValue(fact, first, end, facts);
    }
  }
}

} // namespace lowerc::backends::flavers
