// Objects that are nothing but an identity, such as a step instance or the resource of a `nu`.
#pragma once

#include "ir/variables.h"
#include "passes/pass.h"

#include <map>
#include <set>

namespace lowerc::passes {

/// Which fields can hold the objects of which `new`. Whatever is assigned from one to the other is one family.
class FreshNames {
public:
  explicit FreshNames(const ir::Model& model);

  /// Whether the sort's objects are made during a run, have no state, and are never deleted or searched for.
  bool isFresh(const ir::Sort& sort) const { return sort.is(ir::Sort::Kind::Ref) && classes_.contains(sort.id); }
  const std::set<ir::Id>& classes() const { return classes_; }
  /// The families from which an expression in the rule can take its value.
  std::set<ir::Id> familiesOf(const ir::Expr& reference, ir::Id rule) const;
  /// Whether a static object can get into the family.
  bool mayBeStatic(ir::Id family) const { return holdsStatic_.contains(family); }
  std::vector<ir::Id> fieldsOf(ir::Id family) const;

private:
  void findClasses();
  ir::Id leaderOf(ir::Id node) const;

  const ir::Model& model_;
  std::set<ir::Id> classes_;
  /// A node is a field or, after those, a `new` by its rule and name.
  std::map<std::pair<ir::Id, std::string>, ir::Id> creations_;
  mutable std::vector<ir::Id> parents_;
  std::set<ir::Id> holdsStatic_;
};

/// Follows a trace of one model, and knows the ids that its objects have in another. The two have the same rules, but
/// may differ in their static objects and in which objects they make.
class ObjectIds {
public:
  ObjectIds(ir::Id staticsThere, ir::Id staticsHere) : nextThere_(staticsThere), nextHere_(staticsHere) {}

  /// Translates the step's arguments, and notes what it makes. Both lists name the objects that the rule makes.
  void follow(ir::Step& step, const std::vector<std::string>& madeThere, const std::vector<std::string>& madeHere);
  /// The id, there, that the next object will get.
  ir::Id next() const { return nextThere_; }

private:
  ir::Id nextThere_;
  ir::Id nextHere_;
  std::map<ir::Id, ir::Id> there_;
};

/// For each rule, the names of the objects that it makes, in order.
std::vector<std::vector<std::string>> creationsOf(const ir::Model& model);

/// The way back for the traces of a model that differs from `there` only as `ObjectIds` allows.
Lift renumbering(const ir::Model& there, const ir::Model& here);

} // namespace lowerc::passes
