#include "backends/engines/flavers/constraints.h"

#include "ir/core/ranges.h"

namespace lowerc::backends::flavers {

using namespace ir;

Constraints::Constraints(const Net& net, const Parallelism& parallelism, const std::set<Id>& chosen,
                         const Term& excluded)
    : net_(net), tracks_(net.variables()), matters_(net.actions().size()),
      silentMoves_(net.firstFact(net.variables())) {
  const auto track = [&](const auto& variables) {
    for (const Id variable : variables) {
      tracks_[variable] = true;
    }
  };
  track(chosen);
  track(excluded.reads);
  for (const Action& action : net.actions()) {
    for (const Update& notice : action.notices) {
      track(notice.value.reads);
    }
  }
  // What a monitor reads is only as well known as what that is computed from.
  const std::vector<bool> watched = tracks_;
  for (const Action& action : net.actions()) {
    for (const Update& update : action.updates) {
      if (watched[update.variable] && !chosen.contains(update.variable)) {
        track(update.value.reads);
      }
    }
  }
  tracked_ = filterToVector(idsOf(tracks_), [&](Id variable) {
    return tracks(variable) || variable >= net.modelVariables() || !net.flat().variables()[variable].initial;
  });
  track(tracked_);
  for (Id id = 0; id < countOf(net.actions()); ++id) {
    const Action& action = net.actions()[id];
    std::set<Id> touched = readsOf(action);
    for (const Update& update : action.updates) {
      if (tracks(update.variable)) {
        touched.insert(update.variable);
      }
    }
    const bool mayExclude = llvm::any_of(excluded.reads, [&](Id variable) { return action.writes(variable); });
    matters_[id] = !action.notices.empty() || touched.size() > 1 || mayExclude;
    if (!matters_[id] && !touched.empty() && parallelism.mayFire(id)) {
      addSilentMoves(action, *touched.begin(), parallelism.before(action).value_or(FactSet()));
    }
  }
}

std::set<Id> Constraints::readsOf(const Action& action) const {
  std::set<Id> reads;
  for (const Requirement& requirement : action.requirements) {
    reads.insert(requirement.variable);
  }
  for (const Term* term : action.termsFor([&](Id variable) { return tracks(variable); })) {
    reads.insert(term->reads.begin(), term->reads.end());
  }
  std::erase_if(reads, [&](Id variable) { return !tracks(variable); });
  return reads;
}

void Constraints::addSilentMoves(const Action& action, Id variable, const FactSet& before) {
  const Update* update = action.updateOf(variable);
  if (update == nullptr) {
    return;
  }
  Valuation values(net_.variables(), none);
  for (const Fact from : net_.possibleFacts(variable, {nullptr, &before})) {
    values[variable] = from;
    if (net_.mayFire(action, {&values, &before})) {
      llvm::append_range(silentMoves_[from], net_.outcomes(*update, {&values, &before}));
    }
  }
}

const std::vector<Fact>& Constraints::closureOf(Fact fact) const {
  const auto [entry, isNew] = closures_.try_emplace(fact);
  Closure& closure = entry->second;
  if (isNew) {
    const Fact first = net_.firstFact(net_.variableOf(fact));
    closure = {{fact}, llvm::BitVector(net_.firstFact(net_.variableOf(fact) + 1) - first)};
    closure.members.set(fact - first);
    for (std::size_t next = 0; next < closure.facts.size(); ++next) {
      for (const Fact to : silentMoves_[closure.facts[next]]) {
        if (!closure.members.test(to - first)) {
          closure.members.set(closure.facts.emplace_back(to) - first);
        }
      }
    }
  }
  return closure.facts;
}

bool Constraints::leadsTo(Fact from, Fact to) const {
  closureOf(from);
  return closures_.at(from).members.test(to - net_.firstFact(net_.variableOf(from)));
}

} // namespace lowerc::backends::flavers
