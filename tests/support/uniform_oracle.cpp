#include "tests/support/uniform_oracle.h"

#include "ir/core/walk.h"
#include "ir/semantics/interpreter.h"
#include "ir/semantics/views.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {

using namespace ir;

namespace {

/// A rule, and the values that its agent picks, as the agent sees them.
using Proposal = std::pair<Id, std::vector<Value>>;
/// An agent, and its view.
using Standpoint = std::pair<Id, std::vector<Value>>;

Proposal proposalOf(const Model& model, const State& state, const Step& step) {
  Proposal proposal(step.rule, {});
  for (const auto& [parameter, argument] : llvm::zip(model.rules[step.rule].parameters, step.arguments)) {
    if (parameter.chooser == none) {
      proposal.second.push_back(asSeen(model, state, argument));
    }
  }
  return proposal;
}

bool choosesOnlyOwnRules(const Model& model, const std::vector<Id>& members) {
  const auto isMembers = [&](const Parameter& parameter) { return llvm::is_contained(members, parameter.chooser); };
  return !llvm::is_contained(members, environment) && llvm::none_of(model.rules, [&](const Rule& rule) {
    return rule.mayHalt || llvm::any_of(rule.parameters, isMembers);
  });
}

} // namespace

bool forEachUniformStrategy(const Model& model, const std::vector<State>& states,
                            const std::vector<std::vector<Step>>& steps, const std::vector<Id>& members,
                            const std::function<void(const PlayedSteps&)>& see) {
  constexpr std::size_t mostStrategiesTimesStates = 20'000;
  if (!choosesOnlyOwnRules(model, members)) {
    return false;
  }
  const Interpreter interpreter(model);
  std::map<Standpoint, std::size_t> numbers;
  std::vector<std::vector<Proposal>> options;
  // For each state and each step of a member: the standpoint at which it is decided, and what is proposed.
  std::vector<std::map<std::size_t, std::pair<std::size_t, Proposal>>> decisions(states.size());
  std::size_t work = states.size();
  for (std::size_t at = 0; at < states.size(); ++at) {
    for (const Id member : members) {
      const auto [entry, isNew] = numbers.try_emplace({member, viewOf(model, states[at], member)}, numbers.size());
      std::set<Proposal> proposals;
      for (std::size_t index = 0; index < steps[at].size(); ++index) {
        if (interpreter.agentOf(steps[at][index]) == member) {
          decisions[at][index] = {entry->second, proposalOf(model, states[at], steps[at][index])};
          proposals.insert(decisions[at][index].second);
        }
      }
      std::vector<Proposal> listed(proposals.begin(), proposals.end());
      listed.resize(std::max<std::size_t>(listed.size(), 1), {none, {}});
      if (isNew) {
        work *= listed.size();
        options.push_back(listed);
      }
      if (options[entry->second] != listed || work > mostStrategiesTimesStates) {
        return false;
      }
    }
  }
  forEachCombination(options, [&](const std::vector<Proposal>& strategy) {
    PlayedSteps played;
    for (std::size_t at = 0; at < states.size(); ++at) {
      played.emplace_back(steps[at].size(), true);
      for (const auto& [index, decision] : decisions[at]) {
        played[at][index] = strategy[decision.first] == decision.second;
      }
    }
    see(played);
    return true;
  });
  return true;
}

} // namespace lowerc::test
