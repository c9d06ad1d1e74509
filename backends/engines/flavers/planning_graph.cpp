// The relaxed planning graph of Hoffmann and Nebel's FF.
#include "backends/engines/flavers/planning_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::flavers {

using namespace ir;

PlanningGraph::PlanningGraph(const Net& net, FactSet start, const std::vector<bool>& allowed)
    : net_(net), facts_(std::move(start)), levels_(facts_.size(), 0), achievers_(facts_.size(), none) {
  // Actions that set variables wait until the others have done all that they can. A plan then has few side effects,
  // which are what it cannot see the harm of.
  std::vector<Id> tried;
  std::vector<Id> deferred;
  std::vector<bool> isQueued(allowed.size());
  const auto queue = [&](Id action) {
    if (allowed[action] && !isQueued[action]) {
      isQueued[action] = true;
      (net.actions()[action].setsVariables ? deferred : tried).push_back(action);
    }
  };
  for (Id action = 0; action < countOf(allowed); ++action) {
    queue(action);
  }
  std::vector<Fact> added;
  for (int level = 1; !tried.empty() || !deferred.empty(); ++level) {
    std::vector<Id>& round = tried.empty() ? deferred : tried;
    advance(round, level, added);
    for (const Id action : round) {
      isQueued[action] = false;
    }
    round.clear();
    for (const Fact fact : added) {
      facts_.set(fact);
      for (const Id each : net.waitingFor(fact)) {
        queue(each);
      }
      for (const Id each : net.reading(net.variableOf(fact))) {
        queue(each);
      }
    }
    added.clear();
  }
}

void PlanningGraph::advance(const std::vector<Id>& tried, int level, std::vector<Fact>& added) {
  for (const Id id : tried) {
    const Action& action = net_.actions()[id];
    if (!net_.mayFire(action, view())) {
      continue;
    }
    const auto add = [&](Fact fact) {
      if (!facts_.test(fact) && achievers_[fact] == none) {
        levels_[fact] = level;
        achievers_[fact] = id;
        added.push_back(fact);
      }
    };
    for (const Update& update : action.updates) {
      if (update.fixed != none) {
        add(update.fixed);
      } else {
        for (const Fact each : net_.outcomes(update, view())) {
          add(each);
        }
      }
    }
  }
}

std::optional<PlanningGraph::Support> PlanningGraph::supportFor(const Term& term, std::int64_t value) const {
  if (term.op == Op::Not) {
    return supportFor(term.operands.front(), 1 - value);
  }
  std::optional<Support> best;
  const auto offer = [&](const std::optional<Support>& support) {
    if (support && (!best || support->level < best->level)) {
      best = support;
    }
  };
  if (term.op == (value != 0 ? Op::Or : Op::And)) {
    for (const Term& operand : term.operands) {
      offer(supportFor(operand, value));
    }
    return best;
  }
  if (term.op == Op::And || term.op == Op::Or) {
    Support all;
    for (const Term& operand : term.operands) {
      const std::optional<Support> part = supportFor(operand, value);
      if (!part) {
        return std::nullopt;
      }
      all.level += part->level;
      llvm::append_range(all.facts, part->facts);
    }
    return all;
  }
  const bool isListed = net_.forEachValuation(term.reads, view(), [&](const Valuation& values) {
    Support support;
    for (const Id variable : term.reads) {
      support.level += levels_[support.facts.emplace_back(values[variable])];
    }
    if (net_.evaluate(term, values) == value) {
      offer(support);
    }
  });
  return isListed ? best : Support();
}

void PlanningGraph::addNeeds(const Action& action, std::vector<Fact>& needs) const {
  for (const Requirement& requirement : action.requirements) {
    const auto isEarlier = [&](Fact left, Fact right) {
      return std::pair(!facts_.test(left), levels_[left]) < std::pair(!facts_.test(right), levels_[right]);
    };
    needs.push_back(*std::min_element(requirement.facts.begin(), requirement.facts.end(), isEarlier));
  }
  for (const Term& test : action.tests) {
    llvm::append_range(needs, supportFor(test, 1).value_or(Support()).facts);
  }
}

std::vector<Id> PlanningGraph::planFor(const Action& goal) const {
  std::vector<Fact> needs;
  addNeeds(goal, needs);
  FactSet met(facts_.size());
  std::vector<std::pair<int, Id>> steps;
  while (!needs.empty()) {
    const Fact fact = needs.back();
    needs.pop_back();
    if (achievers_[fact] == none || met.test(fact)) {
      continue;
    }
    met.set(fact);
    steps.emplace_back(levels_[fact], achievers_[fact]);
    const Action& action = net_.actions()[achievers_[fact]];
    addNeeds(action, needs);
    for (const Update& update : action.updates) {
      if (update.variable == net_.variableOf(fact) && !update.value.reads.empty()) {
        llvm::append_range(needs, supportFor(update.value, net_.codeOf(fact)).value_or(Support()).facts);
      }
    }
  }
  llvm::sort(steps);
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  const auto actions = llvm::make_second_range(steps);
  return {actions.begin(), actions.end()};
}

} // namespace lowerc::backends::flavers
