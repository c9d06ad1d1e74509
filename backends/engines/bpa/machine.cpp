#include "backends/engines/bpa/stores.h"
#include "ir/analysis/subterms.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::bpa {

using namespace ir;

Machine::Machine(const Pushdown& pushdown, Id monitor, bool keepsEvents)
    : pushdown(pushdown), monitor(monitor), flat(flattenRules(pushdown.skeleton())),
      transitions(pushdown.skeleton().rules.size()),
      where(flat.grounding.variableOf({pushdown.top(), pushdown.where()})),
      bottom(flat.grounding.variableOf({pushdown.top(), pushdown.bottom()})) {
  attachAssumptions(flat);
  if (monitor != none) {
    property = attachMonitor(flat, pushdown.skeleton().monitors[monitor]);
  }
  for (const Pushdown::Slot& slot : pushdown.slots()) {
    own.push_back(flat.grounding.variableOf({pushdown.top(), slot.own}));
    passed.push_back(flat.grounding.variableOf({pushdown.top(), slot.passed}));
  }
  for (const Transition& transition : flat.transitions) {
    transitions[transition.step.rule].push_back(countOf(reads));
    std::set<Id> variables;
    const auto add = [&](const Expr& expr) { variables.merge(idsWhere(expr, isVariable)); };
    add(transition.isPossible());
    for (const auto& each : llvm::make_second_range(transition.assignments)) {
      add(each);
    }
    if (keepsEvents) {
      for (const Event& event : transition.events) {
        add(event.condition);
        for (const auto& each : event.arguments) {
          add(each);
        }
      }
    }
    std::erase_if(variables, [&](Id variable) { return llvm::is_contained(property.parameters, variable); });
    reads.emplace_back(variables.begin(), variables.end());
  }
  findLiveSlots();
}

void Machine::findLiveSlots() {
  std::vector<std::uint64_t> read(transitions.size(), 0);
  std::vector<std::uint64_t> kept(transitions.size(), 0);
  for (std::size_t id = 0; id < flat.transitions.size(); ++id) {
    const Transition& transition = flat.transitions[id];
    for (std::size_t slot = 0; slot < std::min(own.size(), followedSlots); ++slot) {
      read[transition.step.rule] |= std::uint64_t{llvm::is_contained(reads[id], own[slot]) ? 1U : 0U} << slot;
      kept[transition.step.rule] |= std::uint64_t{transition.assignments.contains(own[slot]) ? 0U : 1U} << slot;
    }
  }
  const std::vector<Point>& points = pushdown.points();
  std::vector<Id> order = idsOf(points);
  llvm::sort(order, [&](Id left, Id right) { return points[left].rank > points[right].rank; });
  live.resize(points.size(), 0);
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Id point : order) {
      // A bound may read the frame where it asks about its location.
      std::uint64_t slots = points[point].code != 0 && !flat.bounds.empty() ? ~std::uint64_t{0} : 0;
      for (const Id id : points[point].moves) {
        const Move& move = pushdown.moves()[id];
        std::uint64_t later = move.calls || move.exit != none ? 0 : live[move.to];
        for (const auto& resumption : move.resumptions) {
          later |= live[resumption.second];
        }
        slots |= read[move.shape] | (later & kept[move.shape]);
      }
      changed = std::exchange(live[point], slots) != slots || changed;
    }
  }
}

} // namespace lowerc::backends::bpa
