// Searches memoryless uniform strategies by backtracking, after Busard, Pecheur, Qu and Raimondi. What cannot be won
// with perfect information is pruned. Otherwise it tries to make that strategy uniform, and where a member would have
// to choose differently in two states that look alike, it tries each choice for those states in turn.
#include "backends/engines/symbolic/game.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

class UniformSearch {
public:
  UniformSearch(const Game& game, const Game::Objective& objective, const bdd& wanted)
      : game_(game), machine_(game.machine()), objective_(objective), open_(lookingLike(wanted, game.coalition())) {
    decisions_.push_back(game.turnDecision());
    for (const Id agent : idsOf(machine_.model().agents)) {
      decisions_.push_back(game.proposalDecision(agent));
    }
    for (std::size_t index = 0; index < game.options().size(); ++index) {
      addParameters(index);
    }
    std::erase_if(decisions_, [&](const Game::Decision& each) {
      return each.alternatives.size() < 2 || !game.isMember(each.agent);
    });
  }

  UniformWins run() {
    search(game_.legalMoves());
    return std::move(found_);
  }

private:
  bdd lookingLike(const bdd& states, const std::vector<Id>& agents) const {
    return machine_.asSeenBy(states, agents) & game_.universe();
  }

  void addParameters(std::size_t index) {
    const Game::Option& option = game_.options()[index];
    for (const Transition::Input& input : option.inputs) {
      decisions_.push_back(game_.inputDecision(index, input));
    }
    const Rule& rule = machine_.model().rules[option.example->step.rule];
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

  /// Narrows the moves within `domain` to one way for each view. Returns the states for whose view there is none.
  bdd makeUniform(const Game::Decision& decision, const bdd& domain, Game::Moves& moves) const {
    bdd rest = game_.playable({decision.scope}, moves) & domain;
    for (const Game::Alternative& way : decision.alternatives) {
      const bdd suited = rest - machine_.asSeenBy(rest - game_.playable(way, moves), {decision.agent});
      Game::decide(decision, way, suited, moves);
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
    for (const Game::Decision& decision : decisions_) {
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

  void branch(const Game::Decision& decision, const bdd& view, const Game::Moves& allowed, const bdd& hopeful) {
    for (const Game::Alternative& way : decision.alternatives) {
      if (!isEmpty(hopeful & open_) && !isEmpty(game_.playable(way, allowed) & view)) {
        Game::Moves narrower = allowed;
        Game::decide(decision, way, view, narrower);
        search(narrower);
      }
    }
  }

  const Game& game_;
  const Machine& machine_;
  const Game::Objective& objective_;
  std::vector<Game::Decision> decisions_;
  /// The states for which a strategy is still looked for.
  bdd open_;
  UniformWins found_;
};

} // namespace

UniformWins solveUniformly(const Game& game, const Game::Objective& objective, const bdd& wanted) {
  return UniformSearch(game, objective, wanted).run();
}

} // namespace lowerc::backends::symbolic
