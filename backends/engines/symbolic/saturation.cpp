// Saturation, by Ciardo, Luettgen and Siminiceanu. A relation is applied to the nodes at its own top level rather than
// to the whole set, and only once everything below is closed under the relations that lie lower.
#include "backends/engines/symbolic/reachability.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace lowerc::backends::symbolic {
namespace {

class Saturation {
public:
  explicit Saturation(const std::vector<Relation>& relations) {
    std::map<int, std::vector<const Relation*>> byLevel;
    for (const Relation& relation : relations) {
      byLevel[relation.topLevel()].push_back(&relation);
    }
    groups_.assign(byLevel.begin(), byLevel.end());
  }

  /// Closes the set under the groups from `group` on, unless it is cut short.
  bdd close(const bdd& states, unsigned group) {
    if (group == groups_.size() || isEmpty(states) || isFull(states) || isCutShort_) {
      return states;
    }
    if (const auto found = known_.find({states.id(), group}); found != known_.end()) {
      return found->second.second;
    }
    const bdd closed =
        levelOf(states) < groups_[group].first
            ? bdd_ite(bdd_ithvar(bdd_var(states)), close(bdd_high(states), group), close(bdd_low(states), group))
            : fixpoint(states, group);
    constexpr unsigned mostKnown = 1U << 21U;
    if (known_.size() > mostKnown) {
      known_.clear();
    }
    known_.try_emplace({states.id(), group}, states, closed);
    known_.try_emplace({closed.id(), group}, closed, closed);
    return closed;
  }

  bool isCutShort() const { return isCutShort_; }

private:
  bdd fixpoint(bdd states, unsigned group) {
    for (bdd before; !same(before, states) && !isCutShort_;) {
      states = before = close(states, group + 1);
      for (const Relation* relation : groups_[group].second) {
        states |= relation->image(states);
      }
      isCutShort_ = isCutShort_ || Package::wantsReordering();
    }
    return states;
  }

  std::vector<std::pair<int, std::vector<const Relation*>>> groups_;
  /// Each entry holds its key, so that the id is not reused.
  llvm::DenseMap<std::pair<int, unsigned>, std::pair<bdd, bdd>> known_;
  bool isCutShort_ = false;
};

} // namespace

bdd saturate(const std::vector<Relation>& relations, bdd states) {
  for (bool isOpen = true; isOpen; Package::pause()) {
    Saturation saturation(relations);
    states = saturation.close(states, 0);
    isOpen = saturation.isCutShort();
  }
  return states;
}

} // namespace lowerc::backends::symbolic
