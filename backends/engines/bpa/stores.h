// The finite part of a configuration, and what each move does to it.
#pragma once

#include "backends/engines/bpa/pushdown.h"
#include "backends/flat/flat_model.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>

#include <bitset>
#include <deque>

namespace lowerc::backends::bpa {

/// A set of instances of the monitor, among those that are followed together.
using Instances = std::bitset<256>;

/// Adds the instances to those that are known, and returns the ones that are new.
inline Instances addNew(Instances& known, const Instances& instances) {
  const Instances added = instances & ~known;
  known |= added;
  return added;
}

/// A store, for some instances.
struct Share {
  ir::Id store;
  Instances instances;
};

/// The skeleton as variables and transitions, with the assumptions and, unless `monitor` is `none`, one property.
struct Machine {
  /// `keepsEvents` counts what an event reads as live, even if no monitor looks at it.
  Machine(const Pushdown& pushdown, ir::Id monitor, bool keepsEvents);

  const Pushdown& pushdown;
  ir::Id monitor;
  FlatModel flat;
  FlatMonitor property;
  /// By shape.
  std::vector<std::vector<ir::Id>> transitions;
  /// For each transition, the variables that it reads, without the monitor's parameters.
  std::vector<std::vector<ir::Id>> reads;
  /// The variables of the slots, of what is passed for them, and of `where` and `bottom`.
  std::vector<ir::Id> own;
  std::vector<ir::Id> passed;
  ir::Id where;
  ir::Id bottom;
  static constexpr std::size_t followedSlots = 64;
  /// For each point, a bit for each of the followed slots that may still be read before it is written.
  std::vector<std::uint64_t> live;

private:
  void findLiveSlots();
};

/// A store has a value for each variable. Stores are numbered as they are met, and everything about them is worked out
/// once, so that a step is mostly a look into a table.
class Stores {
public:
  struct Outcome {
    Share share;
    ir::Id transition;
  };
  struct Transfer {
    std::vector<Outcome> outcomes;
    /// Also if all its outcomes are of no further interest.
    bool isEnabled = false;
  };

  /// Each of the `instances` has a value for each parameter of the monitor.
  Stores(const Machine& machine, std::vector<std::vector<ir::Value>> instances);

  const Machine& machine() const { return machine_; }
  const std::vector<std::vector<ir::Value>>& instances() const { return instances_; }
  std::size_t size() const { return stores_.size(); }
  std::size_t bytes() const;
  const ir::Value& valueIn(ir::Id store, ir::Id variable) const { return values_[(*stores_[store])[variable]].value(); }

  std::vector<Share> initial();
  const Transfer& after(ir::Id shape, ir::Id store) {
    std::vector<const Transfer*>& row = transfers_[shape];
    return static_cast<std::size_t>(store) < row.size() && row[store] != nullptr ? *row[store] : workOut(shape, store);
  }
  /// The store as control comes to the point, without what is dead there; `none` if the run has broken an assumption.
  ir::Id arriving(ir::Id point, ir::Id store) {
    const std::vector<ir::Id>& row = arrivals_[kinds_[point]];
    return static_cast<std::size_t>(store) < row.size() && row[store] != unknown ? row[store] : settle(point, store);
  }
  /// From the store after a call: the callee's, and what is left of the caller's while it waits.
  ir::Id entered(ir::Id store);
  ir::Id suspended(ir::Id store);
  /// From the store after a return, all but the frame.
  ir::Id returned(ir::Id store);
  /// The point and the share with which a caller goes on after that exit, if it does.
  std::optional<std::pair<ir::Id, Share>> resume(const Move& call, const Share& suspended, ir::Id exit,
                                                 const Share& returned);
  /// The instances for which a flat condition holds.
  Instances satisfying(const ir::Expr& condition, ir::Id store) {
    return satisfying(reduce(condition, *stores_[store]));
  }

private:
  static constexpr ir::Id unknown = -2;
  /// Each variable's value, by its number.
  using Store = std::vector<ir::Id>;
  struct StoreHash {
    std::size_t operator()(const Store& store) const { return llvm::hash_combine_range(store.begin(), store.end()); }
  };
  /// What a transition writes, for some instances.
  struct Writes {
    std::vector<std::pair<ir::Id, ir::Id>> values;
    Instances instances;
  };

  ir::Id numberOf(const ir::Expr& constant);
  ir::Id numberOf(Store store);
  ir::Expr reduce(const ir::Expr& expr, const Store& store) const;
  Instances satisfying(const ir::Expr& onParameters);
  const std::vector<Writes>& writesOf(ir::Id transition, const Store& store);
  /// Gives a property that offends by any of its states a store for each, and none for those that never can.
  void split(Store store, const std::function<void(ir::Id)>& see);
  void addInitial(Store& store, std::vector<Share>& shares);
  const Transfer& workOut(ir::Id shape, ir::Id store);
  ir::Id settle(ir::Id point, ir::Id store);
  ir::Id remembered(int kind, ir::Id first, ir::Id second, const std::function<void(Store&)>& change);

  const Machine& machine_;
  std::vector<std::vector<ir::Value>> instances_;
  Instances all_;
  std::vector<ir::Expr> values_;
  std::unordered_map<ir::Formula, ir::Id, ir::FormulaHash> valueNumbers_;
  /// Every variable at its sort's default, and the parameters open.
  Store blank_;
  std::unordered_map<Store, ir::Id, StoreHash> numbers_;
  std::vector<const Store*> stores_;
  std::unordered_map<ir::Formula, Instances, ir::FormulaHash> satisfying_;
  /// By the transition and then the values that it reads.
  std::unordered_map<Store, std::vector<Writes>, StoreHash> writes_;
  std::deque<Transfer> known_;
  std::vector<std::vector<const Transfer*>> transfers_;
  /// Points at which arriving does the same are of one kind.
  std::vector<ir::Id> kinds_;
  std::vector<std::vector<ir::Id>> arrivals_;
  llvm::DenseMap<std::tuple<int, ir::Id, ir::Id>, ir::Id> remembered_;
  std::vector<bool> mayOffend_;
  std::size_t tableBytes_ = 0;
};

} // namespace lowerc::backends::bpa
