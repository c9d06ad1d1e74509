#pragma once

#include "ir/core/model.h"

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace lowerc::ir {

/// Hands out each name once; a repeat gets the separator and a number.
class UniqueNames {
public:
  explicit UniqueNames(std::string separator = "#") : separator_(std::move(separator)) {}

  std::string take(const std::string& wanted);
  void reserve(const std::string& name) { taken_.insert(name); }
  bool isTaken(const std::string& name) const { return taken_.contains(name); }

private:
  std::string separator_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, int> repeats_;
};

/// Adds entities to a model under the source's names, made unique where the source repeats them.
class Builder {
public:
  explicit Builder(Model& model);

  Model& model() { return model_; }

  Id addElement(std::string kind, const std::string& name, Place place, Id parent, Shape shape = Shape::Plain);
  Sort addEnumeration(const std::string& name, const std::vector<std::string>& members);
  /// Adds a member to an enumeration that `addEnumeration` made.
  Expr addMember(const Sort& enumeration, const std::string& name);
  Id addClass(const std::string& name, const Origin& origin);
  Id addObject(const std::string& name, Id owner, const Origin& origin);
  /// An object with a class of its own.
  Id addSingleton(const std::string& name, const Origin& origin);
  Id addLocation(Id object, const std::string& name, Id element = none, bool final = false);
  /// Returns a read of the new field, which starts at its sort's default.
  Expr addField(Id object, const std::string& name, const Sort& sort, const Origin& origin);
  /// The same two for every object of a class. `object` is any expression of that class.
  Id addLocationTo(Id owner, const std::string& name, Id element = none, bool final = false);
  Expr addFieldTo(const Expr& object, const std::string& name, const Sort& sort, const Origin& origin);
  Id addAgent(const std::string& name, const Origin& origin);
  /// The same for the agent of an object, after which it is named.
  Id addAgentFor(Id object, const Origin& origin);
  /// Lets the agent see the location and the fields that the object has by now.
  void observeWhole(Id agent, Id object);
  Expr addPredicate(const std::string& name, Expr body, const Origin& origin);
  /// Drops a rule whose guard is plainly false, and quotes the source line of any other.
  void addRule(Rule rule);

private:
  Model& model_;
  UniqueNames labels_;
  UniqueNames types_;
  UniqueNames terms_;
  UniqueNames agents_;
  UniqueNames rules_;
  std::unordered_map<Id, UniqueNames> members_;
  std::unordered_map<Id, UniqueNames> locations_;
  std::unordered_map<Id, UniqueNames> fields_;
};

/// The value that `field` has once the rule's assignments so far are done, in terms of the state before it.
Expr pendingValue(const Rule& rule, const Expr& field);
/// Assigns, in place of any assignment that the rule already has to that field.
void assign(Rule& rule, const Expr& field, Expr value);

/// Adds a parameter under a name that the rule does not use yet, and returns a read of it.
Expr addParameter(Rule& rule, Parameter parameter);

} // namespace lowerc::ir
