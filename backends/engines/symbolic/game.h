// The strategies of a coalition, with perfect information and without.
#pragma once

#include "backends/engines/symbolic/machine.h"
#include "ir/core/ranges.h"

namespace lowerc::backends::symbolic {

/// What a coalition can enforce on the fair runs within a set of states.
class Game {
public:
  /// Transitions between which the coalition cannot choose, except by the inputs that are its own.
  struct Option {
    ir::Id agent;
    /// `none` for all rules of an outsider in which the coalition has no say.
    ir::Id rule;
    const Transition* example;
    std::vector<Transition::Input> inputs;
    std::vector<Relation> outcomes;
    bdd inputSet;
    /// The states and inputs with which it can be proposed.
    bdd legal;
  };
  /// For each option, the states in which it is played, with its inputs.
  using Moves = std::vector<bdd>;
  /// One way to decide something: to play only some options, with these inputs.
  struct Alternative {
    std::vector<std::size_t> options;
    bdd inputs = bddtrue;
  };
  /// Something that one agent decides in each state, and the options that it bears on.
  struct Decision {
    ir::Id agent;
    std::vector<std::size_t> scope;
    std::vector<Alternative> alternatives;
  };
  /// A strategic modality, with the states in which its first and its last operand hold.
  struct Objective {
    ir::Temporal op;
    bdd first;
    bdd last;
  };

  Game(const Machine& machine, const bdd& universe, std::vector<bdd> fairness, std::vector<ir::Id> coalition);

  const Machine& machine() const { return machine_; }
  const bdd& universe() const { return universe_; }
  const std::vector<ir::Id>& coalition() const { return coalition_; }
  const std::vector<Option>& options() const { return options_; }
  bool isMember(ir::Id agent) const { return llvm::is_contained(coalition_, agent); }
  ir::Id chooserOf(const Option& option, ir::Id parameter) const;
  Moves legalMoves() const { return ir::mapToVector(options_, &Option::legal); }

  /// Which agent has the turn, which of its options an agent proposes, and which of its values an input has.
  Decision turnDecision() const;
  Decision proposalDecision(ir::Id agent) const;
  Decision inputDecision(std::size_t option, const Transition::Input& input) const;
  /// The states in which one of the moves goes along with the alternative.
  bdd playable(const Alternative& alternative, const Moves& moves) const;
  /// Leaves in these states only the moves that do.
  static void decide(const Decision& decision, const Alternative& chosen, const bdd& states, Moves& moves);

  /// The states from which it wins with perfect information and only `allowed` moves. Any choice among the `winning`
  /// ones, which may be null, is a strategy for that.
  bdd solve(const Objective& objective, const Moves& allowed, Moves* winning) const;
  /// The states in which these moves are called for, on the runs from `start`.
  bdd visited(const Objective& objective, const Moves& moves, const bdd& start) const;

private:
  /// The states from which it can force the next one into the target, and how.
  struct Force {
    bdd states;
    Moves moves;
  };
  class Solver;

  void addOption(const std::vector<const Constraints*>& transitions, ir::Id rule);
  Force force(const bdd& target, const Moves& allowed) const;

  const Machine& machine_;
  bdd universe_;
  std::vector<bdd> fairness_;
  std::vector<ir::Id> coalition_;
  /// Sorted by agent and rule.
  std::vector<Option> options_;
};

/// The states for which some strategy wins in all that the coalition cannot tell from them, with each member choosing
/// by what it sees now.
struct UniformWins {
  bdd states;
  /// Each strategy that was found, with the states from which it is to be played.
  std::vector<std::pair<bdd, Game::Moves>> strategies;
};

/// Looks only for those among `wanted`.
UniformWins solveUniformly(const Game& game, const Game::Objective& objective, const bdd& wanted);

} // namespace lowerc::backends::symbolic
