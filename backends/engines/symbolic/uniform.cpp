// Searches memoryless uniform strategies by backtracking, after Busard, Pecheur, Qu and Raimondi. What cannot be won
// with perfect information is pruned. Otherwise it tries to make that strategy uniform, and where a member would have
// to choose differently in two states that look alike, it tries each choice for those states in turn.
#include "backends/engines/symbolic/uniform.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

/// Something that one agent decides in each state.
struct Decision {
  Id agent;
  /// The options that it bears on.
  std::vector<std::size_t> scope;
  /// For each way to decide, and each option of the scope: the inputs with which that can still be played.
  std::vector<std::vector<bdd>> ways;
};

class UniformSearch {
public:
  UniformSearch(const Game& game, const Game::Objective& objective, const bdd& wanted)
      : game_(game), machine_(game.machine()), objective_(objective), open_(lookingLike(wanted, game.coalition())) {
    std::map<Id, std::vector<std::size_t>> optionsOf;
    for (std::size_t index = 0; index < game.options().size(); ++index) {
      optionsOf[game.options()[index].agent].push_back(index);
    }
    addTurns(optionsOf);
    for (const auto& [agent, own] : optionsOf) {
      addProposals(agent, own);
    }
    for (std::size_t index = 0; index < game.options().size(); ++index) {
      addParameters(index);
    }
    std::erase_if(decisions_, [&](const Decision& each) { return each.ways.size() < 2 || !game.isMember(each.agent); });
  }

  UniformWins run() {
    search(game_.legalMoves());
    return std::move(found_);
  }

private:
  bdd lookingLike(const bdd& states, const std::vector<Id>& agents) const {
    return machine_.asSeenBy(states, agents) & game_.universe();
  }

  /// A decision between sets of options.
  void addAlternatives(Id agent, const std::vector<std::vector<std::size_t>>& sets) {
    Decision decision{agent};
    for (const std::vector<std::size_t>& set : sets) {
      llvm::append_range(decision.scope, set);
    }
    for (const std::vector<std::size_t>& set : sets) {
      llvm::transform(decision.scope, std::back_inserter(decision.ways.emplace_back()),
                      [&](std::size_t option) { return llvm::is_contained(set, option) ? bddtrue : bddfalse; });
    }
    decisions_.push_back(std::move(decision));
  }

  void addTurns(const std::map<Id, std::vector<std::size_t>>& optionsOf) {
    const auto sets = llvm::make_second_range(optionsOf);
    addAlternatives(environment, {sets.begin(), sets.end()});
  }

  void addProposals(Id agent, const std::vector<std::size_t>& own) {
    std::vector<std::vector<std::size_t>> sets;
    llvm::transform(own, std::back_inserter(sets), [](std::size_t option) { return std::vector{option}; });
    addAlternatives(agent, sets);
  }

  void addParameters(std::size_t index) {
    const Game::Option& option = game_.options()[index];
    for (const Transition::Input& input : option.inputs) {
      Decision decision{game_.chooserOf(option, input.parameter), {index}};
      for (const Value& value : machine_.flat().model().valuesOf(input.variable.sort())) {
        decision.ways.push_back({machine_.encoding().equals(input.variable, codeOf(value))});
      }
      decisions_.push_back(std::move(decision));
    }
    const Rule& rule = machine_.flat().model().rules[option.example->step.rule];
    for (Id parameter = 0; parameter < countOf(rule.parameters); ++parameter) {
      const Id chooser = game_.chooserOf(option, parameter);
      const auto isIt = [&](const Transition::Input& input) { return input.parameter == parameter; };
      if (chooser != option.agent && game_.isMember(chooser) && llvm::none_of(option.inputs, isIt)) {
        throw Error(code::unsupported, rule.origin.place,
                    "in rule " + inQuotes(rule.name) + ", uniform strategies cannot give " +
                        inQuotes(rule.parameters[parameter].name) + " to another agent");
      }
    }
  }

  /// The states in which some move goes along with that way, or with any if it is null.
  bdd playable(const Decision& decision, const std::vector<bdd>* way, const Game::Moves& moves) const {
    bdd states;
    for (std::size_t index = 0; index < decision.scope.size(); ++index) {
      const std::size_t option = decision.scope[index];
      states |= bdd_relprod(moves[option], way != nullptr ? (*way)[index] : bddtrue, game_.options()[option].inputSet);
    }
    return states;
  }

  static void decide(const Decision& decision, const std::vector<bdd>& way, const bdd& where, Game::Moves& moves) {
    for (std::size_t index = 0; index < decision.scope.size(); ++index) {
      moves[decision.scope[index]] &= bdd_imp(where, way[index]);
    }
  }

  /// Narrows the moves within `domain` to one way for each view. Returns the states for whose view there is none.
  bdd makeUniform(const Decision& decision, const bdd& domain, Game::Moves& moves) const {
    bdd rest = playable(decision, nullptr, moves) & domain;
    for (const std::vector<bdd>& way : decision.ways) {
      const bdd suited = rest - machine_.asSeenBy(rest - playable(decision, &way, moves), {decision.agent});
      decide(decision, way, suited, moves);
      rest -= suited;
    }
    return rest;
  }

  void search(const Game::Moves& allowed) {
    Game::Moves moves;
    const bdd won = game_.solve(objective_, allowed, &moves);
    const bdd hopeful = open_ - lookingLike(open_ - won, game_.coalition());
    if (isEmpty(hopeful)) {
      return;
    }
    for (const Decision& decision : decisions_) {
      const bdd conflicts = makeUniform(decision, game_.visited(objective_, moves, hopeful), moves);
      if (!isEmpty(conflicts)) {
        branch(decision, lookingLike(machine_.pick(conflicts), {decision.agent}), allowed, hopeful);
        return;
      }
    }
    open_ -= hopeful;
    found_.states |= hopeful;
    found_.strategies.emplace_back(hopeful, std::move(moves));
  }

  void branch(const Decision& decision, const bdd& view, const Game::Moves& allowed, const bdd& hopeful) {
    for (const std::vector<bdd>& way : decision.ways) {
      if (!isEmpty(hopeful & open_) && !isEmpty(playable(decision, &way, allowed) & view)) {
        Game::Moves narrower = allowed;
        decide(decision, way, view, narrower);
        search(narrower);
      }
    }
  }

  const Game& game_;
  const Machine& machine_;
  const Game::Objective& objective_;
  std::vector<Decision> decisions_;
  /// The states for which a strategy is still looked for.
  bdd open_;
  UniformWins found_;
};

} // namespace

UniformWins solveUniformly(const Game& game, const Game::Objective& objective, const bdd& wanted) {
  return UniformSearch(game, objective, wanted).run();
}

} // namespace lowerc::backends::symbolic
