// A listed marking stands for those that are equal to it in the places on which an upper bound depends, and no larger
// in the others. They include the starts, no target, and all that they lead to.
#include "backends/engines/cover/counters/checked_net.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters::checking {

using ir::Id;
using ir::Number;

namespace {

class ReachableCheck {
public:
  explicit ReachableCheck(const LiveNet& net) : net_(net) {}

  void run(const llvm::json::Array& listed) {
    findExactPlaces();
    for (const llvm::json::Value& marking : listed) {
      markings_.insert(net_.readVector(&marking));
    }
    for (const Condition& start : net_.starts) {
      checkStart(start);
    }
    for (const Amounts& marking : markings_) {
      const auto meets = [&](const Condition& box) {
        return covers(marking, box.low) && staysWithin(marking, box.high);
      };
      if (llvm::any_of(exact_, [&](Id place) { return amountAt(marking, place) == anyNumber(); })) {
        reject(net_.show(marking) + " has 'any' in a place that must be exact");
      }
      if (llvm::any_of(net_.targets, meets)) {
        reject(net_.show(marking) + " is in the target");
      }
      for (const Action& action : net_.actions) {
        if (meets(action.guard) && !markings_.contains(action.after(marking))) {
          reject(action.name + " leads from " + net_.show(marking) + " to a marking that is not listed");
        }
      }
    }
  }

private:
  void findExactPlaces() {
    const auto addAll = [&](const Amounts& places) {
      llvm::copy(llvm::make_first_range(places), std::inserter(exact_, exact_.end()));
    };
    for (const Condition& target : net_.targets) {
      addAll(target.high);
    }
    for (const Action& action : net_.actions) {
      addAll(action.guard.high);
    }
    for (std::size_t known = 0; std::exchange(known, exact_.size()) < exact_.size();) {
      for (const Action& action : net_.actions) {
        for (const auto& [place, sum] : action.updates) {
          if (exact_.contains(place)) {
            addAll(sum.weights);
          }
        }
      }
    }
  }

  /// Counts down through the values of the exact places.
  void checkStart(const Condition& start) const {
    std::set<Amounts> pending = {start.high};
    while (!pending.empty()) {
      const Amounts marking = std::move(pending.extract(std::prev(pending.end())).value());
      if (!markings_.contains(marking)) {
        reject("the start " + net_.show(marking) + " is not listed");
      }
      for (const auto& [place, amount] : marking) {
        if (exact_.contains(place) && amount > amountAt(start.low, place)) {
          Amounts fewer = marking;
          fewer[place] = amount - 1;
          pending.insert(withoutZeros(std::move(fewer)));
        }
      }
    }
  }

  const LiveNet& net_;
  std::set<Id> exact_;
  std::set<Amounts> markings_;
};

} // namespace

void checkReachable(const LiveNet& net, const llvm::json::Array& markings) {
  ReachableCheck(net).run(markings);
}

} // namespace lowerc::backends::counters::checking
