// Objects that are nothing but an identity, such as a step instance or the resource of a `nu`.
#pragma once

#include "ir/core/expr.h"
#include "ir/core/model.h"

#include <map>
#include <set>

namespace lowerc::ir {

/// Which fields can hold the objects of which `new`. Whatever is assigned from one to the other is one family.
class FreshNames {
public:
  explicit FreshNames(const Model& model);

  /// Whether the sort's objects are made during a run, have no state, and are never deleted or searched for.
  bool isFresh(const Sort& sort) const { return sort.is(Sort::Kind::Ref) && classes_.contains(sort.id); }
  const std::set<Id>& classes() const { return classes_; }
  /// The families from which an expression in the rule can take its value.
  std::set<Id> familiesOf(const Expr& reference, Id rule) const;
  /// Whether a static object can get into the family.
  bool mayBeStatic(Id family) const { return holdsStatic_.contains(family); }
  std::vector<Id> fieldsOf(Id family) const;

private:
  void findClasses();
  Id leaderOf(Id node) const;

  const Model& model_;
  std::set<Id> classes_;
  /// A node is a field or, after those, a `new` by its rule and name.
  std::map<std::pair<Id, std::string>, Id> creations_;
  mutable std::vector<Id> parents_;
  std::set<Id> holdsStatic_;
};

} // namespace lowerc::ir
