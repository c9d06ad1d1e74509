// The fixpoints of Alur, Henzinger and Kupferman's ATL, over the IR's game: each agent that can move proposes a rule,
// the environment picks a proposal, and whatever the coalition does not choose goes against it.
#include "backends/engines/explicit/game.h"

#include "backends/common/budget.h"
#include "ir/core/ranges.h"

#include <algorithm>
#include <set>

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

Game::Game(const Search& search, const Graph& graph, const std::vector<Id>& coalition)
    : flat_(search.stepper().flat()), graph_(graph), inCoalition_(flat_.model().agents.size()) {
  for (const Id agent : coalition) {
    inCoalition_[agent] = true;
  }
  choices_ = mapToVector(flat_.transitions, [&](const Transition& each) { return choiceOf(each.step, each.agent); });
  if (!search.stepper().joint().empty()) {
    addJointActions(search);
  }
}

Game::Choice Game::choiceOf(const Step& step, Id agent) {
  const std::vector<Parameter>& parameters = flat_.model().rules[step.rule].parameters;
  std::vector<Value> chosen;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (inCoalition_[parameters[index].chooser != none ? parameters[index].chooser : agent]) {
      chosen.push_back(step.arguments[index]);
    }
  }
  return {agent, step.rule, options_.try_emplace(chosen, countOf(options_)).first->second};
}

void Game::addJointActions(const Search& search) {
  joint_.resize(graph_.size());
  std::vector<Word> next(search.store().words());
  StateStore::Unfolded unfolded;
  for (Node node = 0; node < graph_.size(); ++node) {
    checkBudget(search.resources());
    const Word* state = search.store().load(graph_.numbering().idOf(node), unfolded);
    std::set<Result> results;
    for (const JointStepper& joint : search.stepper().joint()) {
      const Transition& open = flat_.transitions[joint.transition()];
      joint.forEachFiring(state, next.data(), [&](const auto& firing) {
        if (firing.hasStep || flat_.ruleOf(open).mayHalt) {
          results.emplace(choiceOf(joint.stepOf(firing), open.agent),
                          firing.hasStep ? graph_.numbering().nodeOf(search.store().find(next.data(), &unfolded))
                                         : noState);
        }
      });
    }
    joint_[node].assign(results.begin(), results.end());
  }
}

template <class Wins>
bool Game::canForce(Node node, const Wins& wins) {
  outcomes_.clear();
  for (const Graph::Edge& edge : graph_.successors(node)) {
    if (edge.transition == Graph::idling) {
      return wins(node);
    }
    if (!flat_.transitions[edge.transition].isOpen) {
      outcomes_.emplace_back(choices_[edge.transition], wins(edge.target));
    }
  }
  if (!joint_.empty()) {
    for (const auto& [choice, target] : joint_[node]) {
      outcomes_.emplace_back(choice, target == noState || wins(target));
    }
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
  // Halting wins, if the goal holds anywhere, and is on no edge to it.
  NodeSet halting = joint_.empty() || goal.none() ? NodeSet() : next(NodeSet(graph_.size()));
  halting &= hold;
  goal |= halting;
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
