// Labels states with subformulas, bottom up: CTL as Clarke, Emerson and Sistla do, and knowledge over the reachable
// states of an interpreted system as Fagin, Halpern, Moses and Vardi define it.
#include "backends/engines/explicit/labelling.h"

#include "backends/common/budget.h"
#include "backends/engines/explicit/game.h"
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

const NodeSet& Labelling::operator()(const Expr& formula) {
  auto found = labels_.find(formula);
  if (found == labels_.end()) {
    checkBudget(search_.resources());
    found = labels_.emplace(formula, compute(formula)).first;
  }
  return found->second;
}

NodeSet Labelling::where(const Expr& formula, bool truth) {
  return truth ? (*this)(formula) : complement((*this)(formula));
}

NodeSet Labelling::compute(const Expr& formula) {
  if (!formula.isModal()) {
    return atom(search_.stepper().flat().grounding.ground(formula));
  }
  if (isConnective(formula.op())) {
    return connective(formula);
  }
  if (isEpistemic(formula.op())) {
    return formula.is(Op::CommonKnowledge) ? commonlyKnown(formula) : known(formula);
  }
  return isStrategic(formula.op()) ? enforceable(formula) : temporal(formula);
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

NodeSet Labelling::connective(const Expr& formula) {
  NodeSet result = where(formula[0], !formula.is(Op::Not) && !formula.is(Op::Implies));
  for (std::size_t index = 1; index < formula.operands().size(); ++index) {
    if (formula.is(Op::And)) {
      result &= (*this)(formula[index]);
    } else {
      result |= (*this)(formula[index]);
    }
  }
  return result;
}

NodeSet Labelling::temporal(const Expr& formula) {
  const NodeSet everywhere(graph_.size(), true);
  switch (formula.op()) {
  case Op::EX:
    return existsNext(where(formula[0], true));
  case Op::AX:
    return complement(existsNext(where(formula[0], false)));
  case Op::EF:
    return existsUntil(everywhere, where(formula[0], true));
  case Op::AG:
    return complement(existsUntil(everywhere, where(formula[0], false)));
  case Op::EG:
    return existsAlways(where(formula[0], true));
  case Op::AF:
    return complement(existsAlways(where(formula[0], false)));
  case Op::EU:
    return existsUntil(where(formula[0], true), where(formula[1], true));
  default: {
    const NodeSet missed = where(formula[1], false);
    NodeSet broken = where(formula[0], false);
    broken &= missed;
    NodeSet failing = existsUntil(missed, broken);
    failing |= existsAlways(missed);
    return complement(failing);
  }
  }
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

std::vector<std::vector<Id>> Labelling::viewpoints(const Expr& formula) const {
  return viewpointsOf(search_.stepper().flat().model(), formula);
}

const std::vector<Node>& Labelling::classesOfView(const std::vector<Id>& agents) {
  const auto [entry, isNew] = classesOfView_.try_emplace(agents);
  if (isNew) {
    std::vector<Id> seen;
    for (const Id agent : agents) {
      const std::vector<Id> observed = search_.stepper().flat().grounding.observedBy(agent);
      seen.insert(seen.end(), observed.begin(), observed.end());
    }
    entry->second = graph_.numbering().partition(search_.stepper().layout().maskOf(seen));
  }
  return entry->second;
}

NodeSet Labelling::lookingLike(const NodeSet& nodes, const std::vector<Id>& agents) {
  const std::vector<Node>& first = classesOfView(agents);
  return complement(wholeClasses(complement(nodes), [&](Node node) { return first[node]; }));
}

NodeSet Labelling::known(const Expr& formula) {
  NodeSet result(graph_.size(), true);
  for (const std::vector<Id>& agents : viewpoints(formula)) {
    result.reset(lookingLike(where(formula[0], false), agents));
  }
  return result;
}

NodeSet Labelling::commonlyKnown(const Expr& formula) {
  llvm::IntEqClasses linked(graph_.size());
  for (const std::vector<Id>& agents : viewpoints(formula)) {
    const std::vector<Node>& first = classesOfView(agents);
    for (Node node = 0; node < graph_.size(); ++node) {
      linked.join(node, first[node]);
    }
  }
  linked.compress();
  return wholeClasses((*this)(formula[0]), [&](Node node) { return linked[node]; });
}

NodeSet Labelling::enforceable(const Expr& formula) {
  const FlatModel& flat = search_.stepper().flat();
  Game game(search_, graph_, flat.model().groups[formula.id()].agents);
  const NodeSet& first = (*this)(formula[0]);
  switch (formula.op()) {
  case Op::CanNext:
    return game.next(first);
  case Op::CanEventually:
    return game.until(NodeSet(graph_.size(), true), first);
  case Op::CanAlways:
    return game.always(first);
  default:
    return game.until(first, (*this)(formula[1]));
  }
}

} // namespace lowerc::backends
