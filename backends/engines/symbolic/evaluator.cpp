// Symbolic model checking after Burch, Clarke, McMillan, Dill and Hwang, with knowledge as Raimondi and Lomuscio do it.
// Each part of a formula is evaluated only where the rest leaves it a say, which keeps knowledge cheap.
#include "backends/engines/symbolic/evaluator.h"

#include "backends/engines/symbolic/uniform.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

Evaluator::Evaluator(const Machine& machine, const std::vector<Expr>& fairness)
    : machine_(machine), universe_(machine.reachable()) {
  if (!fairness.empty()) {
    Evaluator unfair(machine, {});
    llvm::transform(fairness, std::back_inserter(fairness_),
                    [&](const Expr& each) { return unfair.where(each, true); });
    universe_ = machine.always(universe_, fairness_);
  }
}

bool Evaluator::holdsAtStart(const Expr& formula) {
  // Each state is reached from some initial one.
  const std::vector<Expr> goals = formula.conjuncts();
  const bool hasOneStart = !isEmpty(machine_.initial()) && same(machine_.pick(machine_.initial()), machine_.initial());
  if (hasOneStart && fairness_.empty() && llvm::all_of(goals, [](const Expr& goal) { return goal.is(Op::EF); })) {
    return llvm::none_of(goals, [&](const Expr& goal) { return isEmpty(where(goal[0], true)); });
  }
  const bool isInvariant = formula.is(Op::AG);
  return isEmpty(isInvariant ? where(formula[0], false) : where(formula, false, machine_.initial() & universe_));
}

bdd Evaluator::where(const Expr& formula, bool truth, const bdd& care) {
  if (isEmpty(care)) {
    return care;
  }
  const bdd holds =
      formula.isModal() ? modal(formula, care) : machine_.where(machine_.flat().grounding.ground(formula));
  return truth ? care & holds : care - holds;
}

/// The result is right only within `care`.
bdd Evaluator::modal(const Expr& formula, const bdd& care) {
  if (const auto found = known_.find(formula); found != known_.end() && isEmpty(care - found->second.care)) {
    return found->second.truth;
  }
  Package::pause();
  const Op op = formula.op();
  Known result{care};
  if (isConnective(op)) {
    result.truth = connective(formula, care);
  } else if (isEpistemic(op)) {
    result.truth = op == Op::CommonKnowledge ? commonlyKnown(formula, care) : known(formula, care);
  } else if (isStrategic(op)) {
    const bool isUniform = machine_.flat().model().groups[formula.id()].isUniform;
    result = {isUniform ? care : universe_, enforceable(formula, care)};
  } else if (isPathQuantifier(op)) {
    const bdd starts = tableauOf(formula).starts();
    result = {universe_, op == Op::SomePath ? starts : universe_ - starts};
  } else {
    result = {universe_, temporal(formula)};
  }
  known_[formula] = result;
  return result.truth;
}

bdd Evaluator::connective(const Expr& formula, const bdd& care) {
  // The states in which no operand has settled it so far. The cheap operands go first.
  bdd open = care;
  const bool settling = !formula.is(Op::And);
  for (const bool isModal : {false, true}) {
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      if (formula[index].isModal() == isModal) {
        open = where(formula[index], settling == flipsOperand(formula, index), open);
      }
    }
  }
  return settling ? care - open : open;
}

bdd Evaluator::temporal(const Expr& formula) {
  const Op op = formula.op();
  const bool isSome = isExistential(op);
  const bdd first = where(formula[0], isSome);
  bdd shown;
  if (op == Op::AX || op == Op::EX) {
    shown = machine_.predecessors(first, universe_);
  } else if (op == Op::AG || op == Op::EF) {
    shown = machine_.until(universe_, first);
  } else if (op == Op::AF || op == Op::EG) {
    shown = machine_.always(first, fairness_);
  } else if (op == Op::EU) {
    shown = machine_.until(first, where(formula[1], true));
  } else {
    const bdd missed = where(formula[1], false);
    shown = machine_.until(missed, missed & first) | machine_.always(missed, fairness_);
  }
  return isSome ? shown : universe_ - shown;
}

bdd Evaluator::lookingLike(const bdd& states, const std::vector<Id>& agents) const {
  return same(states, universe_) ? states : machine_.asSeenBy(states, agents) & universe_;
}

bdd Evaluator::known(const Expr& formula, const bdd& care) {
  bdd result = care;
  for (const std::vector<Id>& agents : viewpointsOf(machine_.flat().model(), formula)) {
    result -= machine_.asSeenBy(where(formula[0], false, lookingLike(result, agents)), agents);
  }
  return result;
}

bdd Evaluator::commonlyKnown(const Expr& formula, const bdd& care) {
  const std::vector<std::vector<Id>> viewpoints = viewpointsOf(machine_.flat().model(), formula);
  const auto linkedTo = [&](bdd states) {
    for (std::size_t index = 0, settled = 0; settled < viewpoints.size(); index = (index + 1) % viewpoints.size()) {
      Package::pause();
      const bdd more = lookingLike(states, viewpoints[index]);
      settled = same(more, states) ? settled + 1 : 1;
      states = more;
    }
    return states;
  };
  const bool isAlwaysTrue = !formula[0].isModal() && isEmpty(where(formula[0], false));
  return isAlwaysTrue ? care : care - linkedTo(where(formula[0], false, linkedTo(care)));
}

const Tableau& Evaluator::tableauOf(const Expr& formula) {
  if (!tableaux_.contains(formula)) {
    const auto truth = [&](const Expr& part) {
      return part.isModal() ? where(part, true) : machine_.where(machine_.flat().grounding.ground(part));
    };
    auto made = std::make_unique<Tableau>(machine_, universe_, fairness_, formula[0], formula.is(Op::SomePath), truth);
    tableaux_.emplace(formula, std::move(made));
  }
  return *tableaux_.at(formula);
}

const Game& Evaluator::gameOf(const Expr& formula) {
  const std::vector<Id>& coalition = machine_.flat().model().groups[formula.id()].agents;
  return games_.try_emplace(coalition, machine_, universe_, fairness_, coalition).first->second;
}

Game::Objective Evaluator::objectiveOf(const Expr& formula) {
  return {formula.op(), where(formula[0], true), where(formula.operands().back(), true)};
}

bdd Evaluator::enforceable(const Expr& formula, const bdd& care) {
  const Game::Objective objective = objectiveOf(formula);
  const Game& game = gameOf(formula);
  return machine_.flat().model().groups[formula.id()].isUniform ? solveUniformly(game, objective, care).states
                                                                : game.solve(objective, game.legalMoves(), nullptr);
}

} // namespace lowerc::backends::symbolic
