// LTL by the symbolic tableau of Clarke, Grumberg and Hamaguchi: a bit for each temporal operator says what the next
// state satisfies, and a fairness condition keeps each promise from being put off for ever.
#include "backends/engines/symbolic/tableau.h"

#include "ir/logic/formulas.h"

namespace lowerc::backends::symbolic {

using namespace ir;

Tableau::Tableau(const Machine& machine, const bdd& universe, std::vector<bdd> fairness, const Formula& formula,
                 bool wanted, const Truth& truth)
    : machine_(machine), fairness_(std::move(fairness)) {
  const bdd holds = satisfying(formula, wanted, truth);
  guesses_ = setOf(bits_);
  forwards_ = machine.encoding().forwards(bits_);
  earlierGuesses_ = bdd_replace(guesses_, forwards_);
  start_ = universe & (wanted ? holds : !holds);
  // Most guesses are never needed. Over wide data, it costs more to find out which.
  bdd met = machine.chain() != nullptr ? universe : start_;
  for (bdd frontier = machine.chain() != nullptr ? bddfalse : start_; !isEmpty(frontier); met |= frontier) {
    Package::pause();
    frontier = (Tableau::successors(frontier) & universe) - met;
  }
  fair_ = always(met, fairness_);
  start_ &= fair_;
}

int Tableau::bitsFor(const Formula& formula) {
  int count = 0;
  formula.visit([&](const Formula& node) { count += node.is<Temporal>() ? 1 : 0; });
  return count;
}

bdd Tableau::addGuess() {
  return bdd_ithvar(bits_.emplace_back(Encoding::spareBit(countOf(bits_))));
}

/// Only a promise that the run is to keep needs fairness: a wrong guess the other way makes the formula no truer.
bdd Tableau::satisfying(const Formula& formula, bool isAsserted, const Truth& truth) {
  if (!isPathFormula(formula)) {
    return truth(formula);
  }
  std::vector<bdd> parts;
  for (const Formula& operand : formula.operands()) {
    const bool flips = flipsOperand(formula, parts.size());
    const bdd part = satisfying(operand, isAsserted != flips, truth);
    parts.push_back(flips ? !part : part);
  }
  if (formula.is<Connective>()) {
    return formula.is(Connective::And) ? conjunction(parts) : disjunction(parts);
  }
  const bdd next = addGuess();
  bdd now = parts[0];
  switch (std::get<Temporal>(formula.op())) {
  case Temporal::Next:
    break;
  case Temporal::Eventually:
    now |= next;
    break;
  case Temporal::Always:
    now &= next;
    break;
  case Temporal::Until:
    now = parts[1] | (now & next);
    break;
  }
  link_ &= bdd_biimp(bdd_ithvar(bits_.back() + 1), now);
  if (!formula.is(Temporal::Next) && formula.is(Temporal::Always) != isAsserted) {
    fairness_.push_back(isAsserted ? bdd_imp(now, parts.back()) : bdd_imp(parts[0], now));
  }
  return formula.is(Temporal::Next) ? next : now;
}

bdd Tableau::successors(const bdd& states) const {
  return bdd_relprod(bdd_replace(machine_.successors(states), forwards_), link_, earlierGuesses_);
}

bdd Tableau::rewound(const bdd& targets) const {
  return machine_.encoding().afterAsBefore(bdd_relprod(targets, link_, guesses_));
}

bdd Tableau::predecessors(const bdd& targets, const bdd& among) const {
  return machine_.predecessors(rewound(targets), among);
}

bdd Tableau::until(const bdd& hold, const bdd& goal) const {
  if (machine_.chain() == nullptr) {
    return Graph::until(hold, goal);
  }
  // The guesses can still change once the model is stuck.
  const bdd ends = Graph::until(hold & machine_.idling(), goal & machine_.idling());
  return machine_.chain()->until(hold, goal | ends, machine_.reachable(),
                                 [&](const bdd& each) { return rewound(each); });
}

Path Tableau::runFrom(const bdd& from) const {
  Path run = lasso(from & start_, fair_, fairness_);
  for (bdd& state : run.states) {
    state = bdd_exist(state, guesses_);
  }
  return run;
}

} // namespace lowerc::backends::symbolic
