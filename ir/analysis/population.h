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

} // namespace lowerc::ir
