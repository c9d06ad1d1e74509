#include "backends/engines/symbolic/machine.h"

#include "backends/engines/symbolic/order.h"
#include "backends/engines/symbolic/reachability.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::symbolic {

using namespace ir;

constexpr int largeLayer = 20'000;

Machine::Machine(const Encoding& encoding) : encoding_(encoding), translate_(encoding) {
  std::vector<bdd> conditions = mapToVector(flat().initially.conjuncts(), std::ref(translate_));
  for (Id id = 0; id < countOf(flat().variables()); ++id) {
    const Expr variable = flat().grounding.variableExpr(id);
    const std::optional<Value>& value = flat().variables()[id].initial;
    conditions.push_back(value ? encoding.equals(variable, codeOf(*value)) : encoding.hasValidCode(variable));
  }
  initial_ = conjunction(std::move(conditions));
  transitions_.reserve(flat().transitions.size());
  for (const Transition& transition : flat().transitions) {
    transitions_.emplace_back(encoding, translate_, transition);
  }
  translate_.forget();
  if (hasWideInput(model())) {
    addChain();
  } else {
    addRelations();
  }
  reachable_ = explore();
  if (!chain_) {
    confine();
  }
  const bdd excluded = where(flat().excluded);
  reachable_ -= excluded;
  initial_ -= excluded;
  stuck_ = reachable_;
  for (const Relation& relation : relations_) {
    stuck_ &= !relation.preimage(bddtrue);
  }
  idling_ = model().haltsWhenStuck ? bddfalse : stuck_;
}

/// The open transitions come first. Others that start at the same variable share a relation.
void Machine::addRelations() {
  std::map<int, std::vector<Change>> byLevel;
  for (const Constraints& each : transitions_) {
    if (each.transition().isOpen) {
      relations_.push_back(each.relation());
    } else if (Change change = each.change(); !isEmpty(change.steps)) {
      const int level = std::min(levelOf(change.steps), levelOf(encoding_.unchanged(change.written)));
      byLevel[level].push_back(std::move(change));
    }
  }
  for (std::vector<Change>& changes : llvm::make_second_range(byLevel)) {
    for (const Change& cluster : clustersOf(encoding_, std::move(changes))) {
      relations_.emplace_back(encoding_, cluster);
    }
  }
}

void Machine::addChain() {
  for (const Constraints& each : transitions_) {
    relations_.push_back(each.transition().isOpen ? each.relation() : Relation(encoding_, each.change()));
  }
  chain_.emplace(flat(), relations_);
}

/// Each relation costs a walk through the whole of a wide state, so those of a chain are joined.
const std::vector<Relation>& Machine::singleSteps() const {
  if (!chain_) {
    return relations_;
  }
  if (joined_.empty()) {
    std::vector<Change> changes;
    for (const auto& [each, relation] : llvm::zip(transitions_, relations_)) {
      if (each.transition().isOpen) {
        joined_.push_back(relation);
      } else {
        changes.push_back(each.change());
      }
    }
    for (const Change& cluster : clustersOf(encoding_, std::move(changes))) {
      joined_.emplace_back(encoding_, cluster);
    }
  }
  return joined_;
}

bdd Machine::explore() {
  layers_ = {layered_ = initial_};
  if (chain_) {
    chain_->close(history_.emplace(initial_));
    return history_->all();
  }
  if (relations_.size() != 1) {
    return saturate(relations_, initial_);
  }
  const std::optional<Expr> guide =
      transitions_.size() == 1 ? guideOf(encoding_, transitions_.front().transition()) : std::nullopt;
  while (addLayer()) {
    if (guide && bdd_nodecount(layers_.back()) > largeLayer) {
      History* history = copiesManyJointly(flat()) ? &history_.emplace(initial_) : nullptr;
      return closeWithGuidance(encoding_, transitions_.front(), *guide, initial_, history);
    }
  }
  return layered_;
}

/// Much of a relation that is too large for one diagram may be about states that are never reached.
void Machine::confine() {
  constexpr int smallSet = 20'000;
  if (bdd_nodecount(reachable_) > smallSet) {
    return;
  }
  auto relation = relations_.begin();
  for (Constraints& each : transitions_) {
    if (each.transition().isOpen) {
      if (relation->isPartitioned() && each.confine(reachable_)) {
        *relation = each.relation();
      }
      ++relation;
    }
  }
}

bool Machine::addLayer() const {
  Package::pause();
  const bdd next = minus(successors(layers_.back()), layered_);
  if (!isEmpty(next)) {
    layers_.push_back(next);
    layered_ |= next;
  }
  return !isEmpty(next);
}

bdd Machine::successors(const bdd& states) const {
  std::vector<bdd> images = {states & idling_};
  for (const Relation& relation : singleSteps()) {
    images.push_back(relation.image(states));
  }
  return disjunction(std::move(images));
}

bdd Machine::predecessors(const bdd& targets, const bdd& among) const {
  std::vector<bdd> images = {targets & idling_ & among};
  for (const Relation& relation : singleSteps()) {
    images.push_back(relation.preimage(targets) & among);
  }
  return disjunction(std::move(images));
}

/// With several relations, each goes on from what the others have found in the same round: Roig's chaining.
bdd Machine::until(const bdd& hold, const bdd& goal) const {
  if (chain_) {
    return chain_->until(hold, goal, reachable_, std::identity());
  }
  if (relations_.size() <= 1) {
    return Graph::until(hold, goal);
  }
  bdd found = goal;
  for (bdd before; !same(before, found);) {
    before = found;
    for (const Relation& relation : relations_) {
      Package::pause();
      found |= relation.preimage(found) & hold;
    }
  }
  return found;
}

bdd Machine::mayRecur() const {
  if (!mayRecur_) {
    mayRecur_ = chain_ ? idling_ | chain_->sourcesInLoops(reachable_) : bddtrue;
  }
  return *mayRecur_;
}

bdd Machine::asSeenBy(const bdd& states, const std::vector<Id>& agents) const {
  const auto [entry, isNew] = unseen_.try_emplace(agents);
  if (isNew) {
    std::set<int> bits(encoding_.stateBits().begin(), encoding_.stateBits().end());
    for (const Id agent : agents) {
      for (const int bit : encoding_.bits(flat().grounding.observedBy(agent))) {
        bits.erase(bit);
      }
    }
    entry->second = setOf({bits.begin(), bits.end()});
  }
  return bdd_exist(states, entry->second);
}

Path Machine::pathTo(const bdd& states) const {
  std::size_t count = 1;
  for (; isEmpty(layers_[count - 1] & states); ++count) {
    if (count == layers_.size() && history_ && bdd_nodecount(layers_.back()) > largeLayer) {
      return history_->pathTo(*this, states);
    }
    if (count == layers_.size() && !addLayer()) {
      throw Error(code::internal, {}, "no run leads to a state that was found reachable");
    }
  }
  return pathThrough(layers_, count, states);
}

Trace Machine::traceOf(const Path& path) const {
  Trace trace{.loopStart = path.loopStart};
  const Point start(path.states.front());
  for (Id id = 0; id < countOf(flat().variables()); ++id) {
    if (const Variable& variable = flat().variables()[id]; !variable.initial && variable.cell.object != none) {
      trace.start.emplace_back(variable.cell, encoding_.valueAt(start, flat().grounding.variableExpr(id)));
    }
  }
  for (std::size_t index = 1; index < path.states.size(); ++index) {
    if (!isEmpty(path.states[index - 1] & idling_)) {
      trace.loopStart = trace.steps.size();
      break;
    }
    trace.steps.push_back(stepBetween(path.states[index - 1], path.states[index]));
  }
  return trace;
}

Step Machine::stepBetween(const bdd& source, const bdd& target) const {
  Point point(source);
  const Point after(target);
  std::vector<Id> changed;
  for (Id id = 0; id < countOf(flat().variables()); ++id) {
    const std::vector<int> bits = encoding_.bits(std::vector{id});
    for (const int bit : bits) {
      point.set(bit + 1, after[bit]);
    }
    if (llvm::any_of(bits, [&](int bit) { return point[bit] != after[bit]; })) {
      changed.push_back(id);
    }
  }
  // Of several transitions between two states, an exact one makes the better evidence.
  std::optional<Step> best;
  for (const Constraints& each : transitions_) {
    const auto isWritten = [&](Id variable) { return each.transition().assignments.contains(variable); };
    if (std::optional<Step> step = llvm::all_of(changed, isWritten) ? each.stepAt(point) : std::nullopt) {
      if (!model().rules[step->rule].isApproximate()) {
        return *step;
      }
      best = std::move(step);
    }
  }
  if (!best) {
    throw Error(code::internal, {}, "no rule gives a step of the run that was found");
  }
  return *best;
}

} // namespace lowerc::backends::symbolic
