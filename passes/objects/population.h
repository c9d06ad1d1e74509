#pragma once

#include "ir/model.h"

#include <set>

namespace lowerc::passes {

/// The classes whose objects come and go during a run, and are more than fresh names.
struct Population {
  /// Empty for a model with calls, whose frames other passes deal with.
  explicit Population(const ir::Model& model);

  std::set<ir::Id> classes;
  /// Those of them of which objects are made, and deleted.
  std::set<ir::Id> made;
  std::set<ir::Id> deleted;
  /// Whether there are some, and all are histories.
  bool areHistories = false;

  bool has(const ir::Sort& sort) const { return sort.is(ir::Sort::Kind::Ref) && classes.contains(sort.id); }
};

} // namespace lowerc::passes
