// Which objects come and go during a run.
#pragma once

#include "ir/core/model.h"

#include <set>

namespace lowerc::ir {

/// The classes whose objects come and go during a run, and are more than fresh names.
struct Population {
  /// Empty for a model with calls, whose frames other passes deal with.
  explicit Population(const Model& model);

  std::set<Id> classes;
  /// Those of them of which objects are made, and deleted.
  std::set<Id> made;
  std::set<Id> deleted;
  /// Whether there are some, and all are histories.
  bool areHistories = false;

  bool has(const Sort& sort) const { return sort.is(Sort::Kind::Ref) && classes.contains(sort.id); }
};

/// Whether objects come and go, and are more than the record of what has happened.
bool hasConfigurations(const Model& model);

/// What the rules of a model do, whether or not they can ever fire.
struct EffectSummary {
  explicit EffectSummary(const Model& model);

  /// Fields, also of objects as they are made.
  std::set<Id> assigned;
  /// Classes, by what happens to some of their objects. Frames are called, suspended and returned from.
  std::set<Id> made;
  std::set<Id> deleted;
  std::set<Id> called;
  std::set<Id> suspended;
  std::set<Id> returned;

  bool mayAppear(Id owner) const { return made.contains(owner) || called.contains(owner); }
  bool mayVanish(Id owner) const { return deleted.contains(owner) || returned.contains(owner); }
};

} // namespace lowerc::ir
