// Which two facts may hold together: Haslum and Geffner's h², which planning also knows as mutexes. A fact is a value
// of a variable, or a token in a place. The relation is a least fixed point: a step is possible if all that it requires
// may hold in pairs, and what it brings about may then hold with all that it leaves. The caller says what its steps do.
#pragma once

#include "ir/core/value.h"

#include <llvm/ADT/BitVector.h>

#include <vector>

namespace lowerc::ir {

class PairRelation {
public:
  using FactSet = llvm::BitVector;
  /// Advances whenever something is added, and is never zero.
  using Time = std::uint64_t;

  explicit PairRelation(Id facts = 0) : reachable_(facts), partners_(facts, reachable_), changedAt_(facts, now_) {}

  Id size() const { return static_cast<Id>(partners_.size()); }
  const FactSet& reachable() const { return reachable_; }
  const FactSet& partnersOf(Id fact) const { return partners_[fact]; }
  /// A step need only be tried again if one of the facts that it requires has changed.
  bool hasChangedSince(Id fact, Time time) const { return changedAt_[fact] > time; }
  Time now() const { return now_; }

  /// Begins with the facts of `initial`, for the variable whose facts are those from `first` up to `end`. It is called
  /// for each variable, before anything is added.
  void start(const FactSet& initial, Id first, Id end);
  /// Makes the fact reachable, and pairs it with the others. Returns the number of new pairs.
  Id add(Id fact, FactSet others);
  /// The same for a value of a variable, which holds with itself and with no other from `first` up to `end`.
  Id addValue(Id fact, Id first, Id end, FactSet others);
  /// With only the reachable facts, numbered anew.
  PairRelation withoutUnreachable() const;

private:
  Time now_ = 1;
  FactSet reachable_;
  std::vector<FactSet> partners_;
  std::vector<Time> changedAt_;
};

} // namespace lowerc::ir
