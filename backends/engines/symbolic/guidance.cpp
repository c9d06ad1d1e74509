// Guided search, after Ravi and Somenzi. The states at one distance are hard to describe where it counts how many
// things have happened. So one input is allowed one more value at a time, and the set is closed before the next. The
// values that the latest states have made possible come first, so that what was begun is finished. In one long
// program the earliest come first, so that its branches meet again before it goes on.
#include "backends/engines/symbolic/reachability.h"

namespace lowerc::backends::symbolic {

using namespace ir;

std::optional<Expr> guideOf(const Encoding& encoding, const Transition& transition) {
  constexpr int fewestBits = 3;
  constexpr int mostBits = 10;
  std::optional<Expr> widest;
  int most = fewestBits - 1;
  for (const Transition::Input& input : transition.inputs) {
    if (const int bits = countOf(encoding.bits(input.variable)); bits > most && bits <= mostBits) {
      widest = input.variable;
      most = bits;
    }
  }
  return widest;
}

bdd closeWithGuidance(const Encoding& encoding, const Constraints& transition, const Expr& guide, bdd states,
                      History* history) {
  const Relation relation = transition.relation({guide});
  const bdd possible = transition.allowed({guide});
  const bdd guideSet = setOf(encoding.bits(guide));
  const bdd stateSet = setOf(encoding.stateBits());
  bdd allowed;
  bdd met;
  // The values that were met and are not allowed yet, with the latest on top.
  std::vector<bdd> waiting;
  for (bdd added = states;; states |= added) {
    if (const bdd fresh = bdd_relprod(added, possible, stateSet) - met; !isEmpty(fresh)) {
      waiting.push_back(fresh);
      met |= fresh;
    }
    if (waiting.empty()) {
      return states;
    }
    bdd& next = history != nullptr ? waiting.front() : waiting.back();
    const bdd value = bdd_satoneset(next, guideSet, bddfalse);
    allowed |= value;
    next -= value;
    std::erase_if(waiting, isEmpty);
    added = bddfalse;
    for (bdd frontier = minus(relation.image(states & value), states); !isEmpty(frontier);) {
      Package::pause();
      added |= frontier;
      if (history != nullptr) {
        history->add(frontier);
      }
      frontier = minus(minus(relation.image(frontier & allowed), states), added);
    }
  }
}

} // namespace lowerc::backends::symbolic
