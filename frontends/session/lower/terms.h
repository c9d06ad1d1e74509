// Conditions have three values, after Kleene: what is read through an empty role or reference is not known.
#pragma once

#include "frontends/session/lower/system.h"

namespace lowerc::session {

struct Typed {
  ir::Expr value;
  Type type;
  /// When the value can be read.
  ir::Expr known;
  /// An empty role is not known, except that it is `none`.
  bool isRole = false;
  /// Whether the variables or roles of what it stands for may be read.
  bool isOpen = false;
  /// For a session in a pattern: the locations that it may be at, if they are given.
  std::vector<ir::Id> locations;

  ir::Expr isThere() const { return isRole ? known && !equal(value, nobody()) : known; }
};

struct Truth {
  ir::Expr certain;
  ir::Expr possible;
};

/// The names that a term may use, besides the members of enums and the initial configuration.
class Scope {
public:
  /// A pattern may look through any reference, where agents and protocols see only their own variables.
  explicit Scope(const System& system, bool seesEverything = false)
      : system_(system), seesEverything_(seesEverything) {}

  void bind(const std::string& name, Typed meaning) { names_.insert_or_assign(name, std::move(meaning)); }
  /// The agent as `self`, and its variables by their own names.
  void bindOwn(const ir::Expr& agent, ir::Id archetype);
  void bindRoles(const ir::Expr& session, const SessionKind& protocol);
  const Typed& operator[](const std::string& name) const { return names_.at(name); }

  Truth condition(const Term& term) const;
  /// A value that fits the type.
  Typed valueFor(const Term& term, const Type& wanted) const;
  Typed path(const Names& names, const Type* expected = nullptr) const;
  /// Adds them to the rule. `mayWrite` throws for a target that is out of bounds.
  void assign(const std::vector<Assignment>& assignments, const std::function<void(const Names&)>& mayWrite,
              ir::Rule& rule) const;

private:
  Typed value(const Term& term, const Type* expected = nullptr) const;
  Typed comparison(const Term& term) const;
  Typed root(const Name& name, const Type* expected) const;
  Typed variableOf(const Typed& agent, const Name& name) const;
  Typed roleOf(const Typed& session, const Name& name) const;

  const System& system_;
  bool seesEverything_;
  std::map<std::string, Typed> names_;
};

/// The first name of each path in the term.
std::set<std::string> rootsOf(const Term& term);
/// The parts that `and` joins at its top.
std::vector<const Term*> conjunctsOf(const Term& term);

} // namespace lowerc::session
