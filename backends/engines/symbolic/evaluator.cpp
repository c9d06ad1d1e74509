// Symbolic model checking after Burch, Clarke, McMillan, Dill and Hwang, with knowledge as Raimondi and Lomuscio do it.
// Each part of a formula is evaluated only where the rest leaves it a say, which keeps knowledge cheap.
#include "backends/engines/symbolic/evaluator.h"

#include "backends/engines/symbolic/game.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

Evaluator::Evaluator(const Machine& machine, const std::vector<Formula>& fairness)
    : machine_(machine), universe_(machine.reachable()) {
  if (!fairness.empty()) {
    Evaluator unfair(machine, {});
    fairness_ = mapToVector(fairness, [&](const Formula& each) { return unfair.where(each, true); });
    universe_ = machine.always(universe_, fairness_);
  }
}

bool Evaluator::holdsAtStart(const Formula& formula) {
  // Each state is reached from some initial one.
  const std::vector<Formula> goals = formula.conjuncts();
  const bool hasOneStart = !isEmpty(machine_.initial()) && same(machine_.pick(machine_.initial()), machine_.initial());
  if (hasOneStart && fairness_.empty() && llvm::all_of(goals, [](const Formula& goal) { return goal.is(EF); })) {
    return llvm::none_of(goals, [&](const Formula& goal) { return isEmpty(where(goal[0], true)); });
  }
  const bool isInvariant = formula.is(AG);
  return isEmpty(isInvariant ? where(formula[0], false) : where(formula, false, machine_.initial() & universe_));
}

bdd Evaluator::where(const Formula& formula, bool truth, const bdd& care) {
  if (isEmpty(care)) {
    return care;
  }
  const bdd holds = evaluate(formula, care);
  return truth ? care & holds : care - holds;
}

/// The result is right only within `care`.
bdd Evaluator::evaluate(const Formula& formula, const bdd& care) {
  if (const auto found = known_.find(formula); found != known_.end() && isEmpty(care - found->second.care)) {
    return found->second.truth;
  }
  Package::pause();
  const Known result = match(
      formula.op(),
      [&](Atom) { return Known{bddtrue, machine_.where(machine_.flat().grounding.ground(formula.condition()))}; },
      [&](Connective) { return Known{care, connective(formula, care)}; },
      [&](Ctl ctl) { return Known{universe_, temporal(formula, ctl)}; },
      [&](Quantifier quantifier) {
        const bdd starts = tableauOf(formula).starts();
        return Known{universe_, quantifier == Quantifier::Some ? starts : universe_ - starts};
      },
      [](Temporal) -> Known { throw Error(code::internal, {}, "a formula about a run has no value in a state"); },
      [&](Epistemic epistemic) {
        return Known{care,
                     epistemic == Epistemic::CommonKnowledge ? commonlyKnown(formula, care) : known(formula, care)};
      },
      [&](Strategic) {
        const bool isUniform = machine_.model().groups[formula.subject()].isUniform;
        return Known{isUniform ? care : universe_, enforceable(formula, care)};
      });
  known_[formula] = result;
  return result.truth;
}

bdd Evaluator::connective(const Formula& formula, const bdd& care) {
  // The states in which no operand has settled it so far. The cheap operands go first.
  bdd open = care;
  const bool settling = !formula.is(Connective::And);
  for (const bool isAtom : {true, false}) {
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      if (formula[index].isAtom() == isAtom) {
        open = where(formula[index], settling == flipsOperand(formula, index), open);
      }
    }
  }
  return settling ? care - open : open;
}

bdd Evaluator::temporal(const Formula& formula, Ctl ctl) {
  const bool isSome = ctl.quantifier == Quantifier::Some;
  const bdd first = where(formula[0], isSome);
  bdd shown;
  switch (ctl.temporal) {
  case Temporal::Next:
    shown = machine_.predecessors(first, universe_);
    break;
  case Temporal::Eventually:
  case Temporal::Always:
    shown = formula.is(EF) || formula.is(AG) ? machine_.until(universe_, first) : machine_.always(first, fairness_);
    break;
  case Temporal::Until:
    const bdd last = where(formula[1], isSome);
    shown =
        isSome ? machine_.until(first, last) : machine_.until(last, last & first) | machine_.always(last, fairness_);
    break;
  }
  return isSome ? shown : universe_ - shown;
}

bdd Evaluator::lookingLike(const bdd& states, const std::vector<Id>& agents) const {
  return same(states, universe_) ? states : machine_.asSeenBy(states, agents) & universe_;
}

bdd Evaluator::known(const Formula& formula, const bdd& care) {
  bdd result = care;
  for (const std::vector<Id>& agents : viewpointsOf(machine_.model(), formula)) {
    result -= machine_.asSeenBy(where(formula[0], false, lookingLike(result, agents)), agents);
  }
  return result;
}

bdd Evaluator::commonlyKnown(const Formula& formula, const bdd& care) {
  const std::vector<std::vector<Id>> viewpoints = viewpointsOf(machine_.model(), formula);
  const auto linkedTo = [&](bdd states) {
    for (std::size_t index = 0, settled = 0; settled < viewpoints.size(); index = (index + 1) % viewpoints.size()) {
      Package::pause();
      const bdd more = lookingLike(states, viewpoints[index]);
      settled = same(more, states) ? settled + 1 : 1;
      states = more;
    }
    return states;
  };
  const bool isAlwaysTrue = formula[0].isAtom() && isEmpty(where(formula[0], false));
  return isAlwaysTrue ? care : care - linkedTo(where(formula[0], false, linkedTo(care)));
}

const Tableau& Evaluator::tableauOf(const Formula& formula) {
  const auto truth = [&](const Formula& part) { return part.isAtom() ? evaluate(part, bddtrue) : where(part, true); };
  return *getOrCreate(tableaux_, formula, [&] {
    return std::make_unique<Tableau>(machine_, universe_, fairness_, formula[0], formula.is(Quantifier::Some), truth);
  });
}

const Game& Evaluator::gameOf(const Formula& formula) {
  const std::vector<Id>& coalition = machine_.model().groups[formula.subject()].agents;
  return games_.try_emplace(coalition, machine_, universe_, fairness_, coalition).first->second;
}

Game::Objective Evaluator::objectiveOf(const Formula& formula) {
  return {std::get<Strategic>(formula.op()).temporal, where(formula[0], true), where(formula.operands().back(), true)};
}

bdd Evaluator::enforceable(const Formula& formula, const bdd& care) {
  const Game::Objective objective = objectiveOf(formula);
  const Game& game = gameOf(formula);
  return machine_.model().groups[formula.subject()].isUniform ? solveUniformly(game, objective, care).states
                                                              : game.solve(objective, game.legalMoves(), nullptr);
}

} // namespace lowerc::backends::symbolic
