#include "backends/ispl/ownership.h"

namespace lowerc::backends {

using namespace ir;

namespace {

void addReads(const Expr& expr, std::set<Id>& reads) {
  expr.visit([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      reads.insert(node.id());
    }
  });
}

class OwnerAssignment {
public:
  OwnerAssignment(const FlatModel& flat, Secrecy secrecy)
      : secrecy_(secrecy), observed_(flat.model().agents.size()), guardReads_(observed_.size()),
        sources_(flat.variables().size()) {
    std::vector<std::set<Id>> observers(sources_.size());
    std::vector<std::set<Id>> writers(sources_.size());
    for (Id agent = environment + 1; agent < countOf(observed_); ++agent) {
      for (const Id variable : flat.grounding.observedBy(agent)) {
        observed_[agent].insert(variable);
        observers[variable].insert(agent);
      }
    }
    for (const Transition& transition : flat.transitions) {
      addReads(transition.guard && transition.inRange, guardReads_[transition.agent]);
      for (const auto& [variable, value] : transition.assignments) {
        addReads(value, sources_[variable]);
        writers[variable].insert(transition.agent);
      }
    }
    for (Id variable = 0; variable < countOf(sources_); ++variable) {
      const bool byWriter = observers[variable].empty() && secrecy == Secrecy::None;
      const std::set<Id>& candidates = byWriter ? writers[variable] : observers[variable];
      const bool isMonitor = flat.variables()[variable].cell.object == none;
      const bool isPrivate = candidates.size() == 1 && !isMonitor && secrecy != Secrecy::Scheduler;
      result_.owners.push_back(isPrivate ? *candidates.begin() : none);
    }
  }

  Ownership run() {
    while (shareWhatOthersNeed()) {
    }
    std::vector<std::set<Id>> needed = guardReads_;
    for (Id variable = 0; variable < countOf(sources_); ++variable) {
      if (const Id owner = result_.owners[variable]; owner != none) {
        needed[owner].insert(sources_[variable].begin(), sources_[variable].end());
      }
    }
    for (Id agent = 0; agent < countOf(needed); ++agent) {
      needed[agent].insert(observed_[agent].begin(), observed_[agent].end());
      result_.keepsKnowledge = result_.keepsKnowledge && (agent == environment || needed[agent] == observed_[agent]);
      std::erase_if(needed[agent], [&](Id variable) { return result_.owners[variable] != none; });
    }
    result_.visible = std::move(needed);
    return result_;
  }

private:
  bool share(Id variable) { return std::exchange(result_.owners[variable], none) != none; }

  bool shareWhatOthersNeed() {
    bool changed = false;
    const std::vector<Id>& owners = result_.owners;
    for (Id agent = 0; agent < countOf(guardReads_); ++agent) {
      for (const Id variable : guardReads_[agent]) {
        changed = (owners[variable] != agent && share(variable)) || changed;
      }
    }
    for (Id target = 0; target < countOf(sources_); ++target) {
      for (const Id source : sources_[target]) {
        const bool secret =
            secrecy_ != Secrecy::None && owners[target] != none && !observed_[owners[target]].contains(source);
        changed = (secret && share(target)) || changed;
        changed = (owners[source] != owners[target] && share(source)) || changed;
      }
    }
    return changed;
  }

  Secrecy secrecy_;
  std::vector<std::set<Id>> observed_;
  std::vector<std::set<Id>> guardReads_;
  /// For each variable, those that its new values are computed from.
  std::vector<std::set<Id>> sources_;
  Ownership result_;
};

} // namespace

Ownership assignOwners(const FlatModel& flat, Secrecy secrecy) {
  return OwnerAssignment(flat, secrecy).run();
}

} // namespace lowerc::backends
