// Labels states with subformulas, bottom up: CTL as Clarke, Emerson and Sistla do, and knowledge over the reachable
// states of an interpreted system as Fagin, Halpern, Moses and Vardi define it.
#include "backends/engines/explicit/labelling.h"

#include "backends/common/budget.h"
#include "backends/engines/explicit/game.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/IntEqClasses.h>

namespace lowerc::backends {

using namespace ir;

namespace {

NodeSet complement(NodeSet set) {
  set.flip();
  return set;
}

/// The nodes whose whole class lies in `truth`.
template <class ClassOf>
NodeSet wholeClasses(const NodeSet& truth, const ClassOf& classOf) {
  NodeSet spoiled(truth.size());
  const NodeSet falsity = complement(truth);
  for (const Node node : falsity.set_bits()) {
    spoiled.set(classOf(node));
  }
  NodeSet result(truth.size());
  for (Node node = 0; node < truth.size(); ++node) {
    result[node] = !spoiled.test(classOf(node));
  }
  return result;
}

} // namespace

const NodeSet& Labelling::operator()(const Formula& formula) {
  return getOrCreate(labels_, formula, [&] {
    checkBudget(search_.resources());
    return compute(formula);
  });
}

NodeSet Labelling::where(const Formula& formula, bool truth) {
  return truth ? (*this)(formula) : complement((*this)(formula));
}

NodeSet Labelling::compute(const Formula& formula) {
  const auto refused = []() -> NodeSet { throw Error(code::internal, {}, "labelling has met an operator of CTL*"); };
  return match(
      formula.op(), [&](Atom) { return atom(search_.stepper().flat().grounding.ground(formula.condition())); },
      [&](Connective) { return connective(formula); }, [&](Ctl ctl) { return temporal(formula, ctl); },
      [&](Quantifier) { return refused(); }, [&](Temporal) { return refused(); },
      [&](Epistemic epistemic) {
        return epistemic == Epistemic::CommonKnowledge ? commonlyKnown(formula) : known(formula);
      },
      [&](Strategic strategic) { return enforceable(formula, strategic.temporal); });
}

NodeSet Labelling::atom(const Expr& condition) {
  Program& program = search_.stepper().program();
  const Program::Entry entry = program.compile(condition);
  NodeSet result(graph_.size());
  StateStore::Unfolded unfolded;
  for (Node node = 0; node < graph_.size(); ++node) {
    result[node] = program.test(entry, search_.store().load(graph_.numbering().idOf(node), unfolded));
  }
  return result;
}

NodeSet Labelling::connective(const Formula& formula) {
  NodeSet result = where(formula[0], !formula.is(Connective::Not) && !formula.is(Connective::Implies));
  for (std::size_t index = 1; index < formula.operands().size(); ++index) {
    if (formula.is(Connective::And)) {
      result &= (*this)(formula[index]);
    } else {
      result |= (*this)(formula[index]);
    }
  }
  return result;
}

/// A formula about all runs is false where some run shows its negation.
NodeSet Labelling::temporal(const Formula& formula, Ctl ctl) {
  const bool isSome = ctl.quantifier == Quantifier::Some;
  NodeSet first = where(formula[0], isSome);
  NodeSet shown;
  switch (ctl.temporal) {
  case Temporal::Next:
    shown = existsNext(first);
    break;
  case Temporal::Eventually:
  case Temporal::Always:
    shown = formula.is(EF) || formula.is(AG) ? existsUntil(NodeSet(graph_.size(), true), std::move(first))
                                             : existsAlways(std::move(first));
    break;
  case Temporal::Until:
    const NodeSet last = where(formula[1], isSome);
    if (isSome) {
      return existsUntil(first, last);
    }
    first &= last;
    shown = existsUntil(last, std::move(first));
    shown |= existsAlways(last);
    break;
  }
  return isSome ? shown : complement(shown);
}

NodeSet Labelling::existsNext(const NodeSet& target) const {
  NodeSet result(graph_.size());
  for (const Node node : target.set_bits()) {
    for (const Node source : graph_.predecessors(node)) {
      result.set(source);
    }
  }
  return result;
}

NodeSet Labelling::existsUntil(const NodeSet& hold, NodeSet goal) const {
  graph_.spreadBackwards(goal, [&](Node source) { return hold.test(source); });
  return goal;
}

NodeSet Labelling::existsAlways(NodeSet hold) const {
  std::vector<std::uint32_t> ways(graph_.size());
  for (Node node = 0; node < graph_.size(); ++node) {
    ways[node] = graph_.successors(node).size();
    hold[node] = hold.test(node) && ways[node] > 0;
  }
  NodeSet lost = complement(hold);
  graph_.spreadBackwards(lost, [&](Node source) { return --ways[source] == 0; });
  return complement(lost);
}

const std::vector<Node>& Labelling::classesOfView(const std::vector<Id>& agents) {
  return getOrCreate(classesOfView_, agents, [&] {
    std::vector<Id> seen;
    for (const Id agent : agents) {
      llvm::append_range(seen, search_.stepper().flat().grounding.observedBy(agent));
    }
    return graph_.numbering().partition(search_.stepper().layout().maskOf(seen));
  });
}

NodeSet Labelling::lookingLike(const NodeSet& nodes, const std::vector<Id>& agents) {
  const std::vector<Node>& first = classesOfView(agents);
  return complement(wholeClasses(complement(nodes), [&](Node node) { return first[node]; }));
}

NodeSet Labelling::known(const Formula& formula) {
  NodeSet result(graph_.size(), true);
  for (const std::vector<Id>& agents : viewpointsOf(search_.stepper().flat().model(), formula)) {
    result.reset(lookingLike(where(formula[0], false), agents));
  }
  return result;
}

NodeSet Labelling::commonlyKnown(const Formula& formula) {
  llvm::IntEqClasses linked(graph_.size());
  for (const std::vector<Id>& agents : viewpointsOf(search_.stepper().flat().model(), formula)) {
    const std::vector<Node>& first = classesOfView(agents);
    for (Node node = 0; node < graph_.size(); ++node) {
      linked.join(node, first[node]);
    }
  }
  linked.compress();
  return wholeClasses((*this)(formula[0]), [&](Node node) { return linked[node]; });
}

NodeSet Labelling::enforceable(const Formula& formula, Temporal temporal) {
  Game game(search_, graph_, search_.stepper().flat().model().groups[formula.subject()].agents);
  const NodeSet& first = (*this)(formula[0]);
  switch (temporal) {
  case Temporal::Next:
    return game.next(first);
  case Temporal::Eventually:
    return game.until(NodeSet(graph_.size(), true), first);
  case Temporal::Always:
    return game.always(first);
  case Temporal::Until:
    break;
  }
  return game.until(first, (*this)(formula[1]));
}

} // namespace lowerc::backends
