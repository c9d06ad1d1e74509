#pragma once

#include "backends/engines/symbolic/game.h"
#include "backends/engines/symbolic/tableau.h"

#include <unordered_map>

namespace lowerc::backends::symbolic {

/// Finds where formulas hold, among the reachable states from which some run is fair.
class Evaluator {
public:
  /// With no condition, that is all reachable states.
  Evaluator(const Machine& machine, const std::vector<ir::Formula>& fairness);

  const Machine& machine() const { return machine_; }
  const bdd& universe() const { return universe_; }
  const std::vector<bdd>& fairness() const { return fairness_; }

  /// Those states of `care`, which must be within the universe, in which the formula has that value.
  bdd where(const ir::Formula& formula, bool truth, const bdd& care);
  bdd where(const ir::Formula& formula, bool truth) { return where(formula, truth, universe_); }
  bool holdsAtStart(const ir::Formula& formula);

  bdd lookingLike(const bdd& states, const std::vector<ir::Id>& agents) const;
  /// For a quantifier over runs: those runs that one run shows to be a witness or a counterexample.
  const Tableau& tableauOf(const ir::Formula& formula);
  const Game& gameOf(const ir::Formula& formula);
  Game::Objective objectiveOf(const ir::Formula& formula);

private:
  struct Known {
    bdd care;
    bdd truth;
  };

  bdd evaluate(const ir::Formula& formula, const bdd& care);
  bdd connective(const ir::Formula& formula, const bdd& care);
  bdd temporal(const ir::Formula& formula, ir::Ctl ctl);
  bdd known(const ir::Formula& formula, const bdd& care);
  bdd commonlyKnown(const ir::Formula& formula, const bdd& care);
  bdd enforceable(const ir::Formula& formula, const bdd& care);

  const Machine& machine_;
  bdd universe_;
  std::vector<bdd> fairness_;
  std::unordered_map<ir::Formula, Known, ir::FormulaHash> known_;
  std::unordered_map<ir::Formula, std::unique_ptr<Tableau>, ir::FormulaHash> tableaux_;
  std::map<std::vector<ir::Id>, Game> games_;
};

} // namespace lowerc::backends::symbolic
