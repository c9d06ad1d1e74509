// The fixpoints of Alur, Henzinger and Kupferman's ATL, over the IR's game: each agent that can move proposes a rule,
// the environment picks a proposal, and whatever the coalition does not choose goes against it.
#include "backends/explicit/game.h"

#include <algorithm>
#include <map>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Whether `test` holds of some, or else of every, run of items with equal keys.
template <class Item, class Key, class Test>
bool quantifyRuns(bool some, std::span<const Item> items, const Key& key, const Test& test) {
  while (!items.empty()) {
    const auto differs = [&](const Item& item) { return key(item) != key(items.front()); };
    const auto length = static_cast<std::size_t>(std::find_if(items.begin(), items.end(), differs) - items.begin());
    if (test(items.first(length)) == some) {
      return some;
    }
    items = items.subspan(length);
  }
  return !some;
}

} // namespace

Game::Game(const FlatModel& flat, const Graph& graph, const std::vector<Id>& coalition)
    : graph_(graph), inCoalition_(flat.model().agents.size()) {
  for (const Id agent : coalition) {
    inCoalition_[agent] = true;
  }
  std::map<std::vector<Value>, Id> options;
  for (const Transition& transition : flat.transitions) {
    const std::vector<Parameter>& parameters = flat.model().rules[transition.step.rule].parameters;
    std::vector<Value> chosen;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      if (inCoalition_[parameters[index].chooser != none ? parameters[index].chooser : transition.agent]) {
        chosen.push_back(transition.step.arguments[index]);
      }
    }
    const Id option = options.try_emplace(chosen, countOf(options)).first->second;
    choices_.push_back({transition.agent, transition.step.rule, option});
  }
}

template <class Wins>
bool Game::canForce(Node node, const Wins& wins) {
  outcomes_.clear();
  for (const Graph::Edge& edge : graph_.successors(node)) {
    if (edge.transition == Graph::idling) {
      return wins(node);
    }
    outcomes_.emplace_back(choices_[edge.transition], wins(edge.target));
  }
  std::sort(outcomes_.begin(), outcomes_.end());
  using Outcome = std::pair<Choice, bool>;
  using Outcomes = std::span<const Outcome>;
  // A losing outcome sorts first among those of its option.
  const auto optionWins = [](Outcomes option) { return option.front().second; };
  const auto ruleWins = [&](Outcomes rule) {
    return quantifyRuns(true, rule, [](const Outcome& each) { return each.first.option; }, optionWins);
  };
  const auto proposalWins = [&](Outcomes agent) {
    const bool chooses = inCoalition_[agent.front().first.agent];
    return quantifyRuns(chooses, agent, [](const Outcome& each) { return each.first.rule; }, ruleWins);
  };
  const auto agentOf = [](const Outcome& each) { return each.first.agent; };
  return !outcomes_.empty() && quantifyRuns(inCoalition_[environment], Outcomes(outcomes_), agentOf, proposalWins);
}

NodeSet Game::next(const NodeSet& target) {
  NodeSet result(graph_.size());
  for (Node node = 0; node < graph_.size(); ++node) {
    result[node] = canForce(node, [&](Node successor) { return target.test(successor); });
  }
  return result;
}

NodeSet Game::until(const NodeSet& hold, NodeSet goal) {
  const auto wins = [&](Node successor) { return goal.test(successor); };
  graph_.spreadBackwards(goal, [&](Node source) { return hold.test(source) && canForce(source, wins); });
  return goal;
}

NodeSet Game::always(const NodeSet& hold) {
  NodeSet lost = next(hold);
  lost &= hold;
  lost.flip();
  const auto wins = [&](Node successor) { return !lost.test(successor); };
  graph_.spreadBackwards(lost, [&](Node source) { return !canForce(source, wins); });
  lost.flip();
  return lost;
}

} // namespace lowerc::backends
