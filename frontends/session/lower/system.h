// The declarations of a session system, with the classes and fields that they become.
#pragma once

#include "frontends/session/read/syntax.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"

#include <map>
#include <set>

namespace lowerc::session {

struct Type {
  enum class Kind { Bool, Member, Agent, Session, Request, Nobody };

  Kind kind = Kind::Bool;
  /// The enumeration or the protocol.
  ir::Id id = ir::none;
  std::set<ir::Id> archetypes;

  static Type agent(ir::Id archetype) { return {Kind::Agent, ir::none, {archetype}}; }
  bool is(Kind other) const { return kind == other; }
  bool operator==(const Type& other) const = default;
};

/// A variable, reference or role.
struct Slot {
  Type type;
  ir::Id field = ir::none;
};

/// Names of one kind, each declared once.
template <class Meaning>
class Table {
public:
  explicit Table(std::string kind) : kind_(std::move(kind)) {}

  Meaning& declare(const Name& name, Meaning meaning) {
    const auto [entry, isNew] = entries_.emplace(name.text, std::move(meaning));
    if (!isNew) {
      throw ir::Error(ir::code::duplicateName, name.place,
                      "the " + kind_ + " " + ir::inQuotes(name.text) + " is declared twice");
    }
    names_.push_back(name.text);
    return entry->second;
  }

  const Meaning& at(const Name& name) const {
    if (!contains(name.text)) {
      throw ir::Error(ir::code::unknownName, name.place, ir::unknownNameMessage(kind_, name.text, names_));
    }
    return entries_.at(name.text);
  }

  bool contains(const std::string& name) const { return entries_.contains(name); }
  const Meaning& operator[](const std::string& name) const { return entries_.at(name); }
  /// In the order of their declaration.
  const std::vector<std::string>& names() const { return names_; }

private:
  std::string kind_;
  std::map<std::string, Meaning> entries_;
  std::vector<std::string> names_;
};

/// An archetype or a protocol.
struct StateMachine {
  std::string name;
  ir::Origin origin;
  ir::Id owner = ir::none;
  /// The location of each.
  Table<ir::Id> states{"state"};
  /// Variables and references, or roles.
  Table<Slot> slots{"name"};
};

struct AgentKind : StateMachine {
  /// Where archetypes share a class: the field that tells them apart, and its value for this one.
  ir::Id kindField = ir::none;
  ir::Expr kindValue;
  /// `none` if no agent of the class can ever be blocked.
  ir::Id blocked = ir::none;
  /// The fields that do not start at their sort's default.
  std::map<ir::Id, ir::Expr> initial;
};

struct SessionKind : StateMachine {
  /// The agent that has spawned it. It has no field if no session of the protocol ever exists.
  Slot spawner;
  /// For each role that has a last action, the field that says that this has been.
  std::map<std::string, ir::Id> hasLeft;
  /// By location, the roles that some way there does not end. A state that is not listed cannot be reached.
  std::map<ir::Id, std::set<std::string>> mayStay;
};

/// An agent or session of the initial configuration.
struct Named {
  ir::Id object = ir::none;
  Type type;
};

/// The pending requests to join one role, or the pending queries of one class of agents.
struct RequestKind {
  ir::Id owner = ir::none;
  ir::Id agent = ir::none;
  /// The operation that has made it; no field if there is only one.
  ir::Id site = ir::none;
};

class System {
public:
  System(const Syntax& written, const std::string& name, ir::Warnings& found);
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  ir::Id archetypeNamed(const Name& name) const { return typeNamed(name, Type::Kind::Agent).id; }
  ir::Id protocolNamed(const Name& name) const { return typeNamed(name, Type::Kind::Session).id; }
  bool isProtocol(const Name& name) const { return types_.at(name).is(Type::Kind::Session); }
  /// They all have one class.
  Type agentsOf(const Names& names) const;
  ir::Sort sortOf(const Type& type) const;
  /// For messages, with its article.
  std::string describe(const Type& type) const;

  ir::Expr read(const ir::Expr& object, ir::Id field) const {
    return ir::Expr::field(object, field, model.fields[field].sort);
  }
  /// That an agent of the archetype's class is of that archetype.
  ir::Expr isOf(const ir::Expr& agent, ir::Id archetype) const;
  /// Adds an element of the outline.
  ir::Origin originOf(const std::string& kind, const Name& name, ir::Id parent);
  /// Throws unless the archetype may play the role.
  void requirePlayer(const SessionKind& protocol, const Name& role, ir::Id archetype) const;

  const Syntax& syntax;
  ir::Warnings& warnings;
  ir::Model model;
  ir::Builder builder{model};
  std::vector<AgentKind> archetypes;
  std::vector<SessionKind> protocols;
  Table<Named> residents{"agent or session"};
  /// By protocol, role and the agents' class. Queries have the empty role.
  std::map<std::tuple<ir::Id, std::string, ir::Id>, RequestKind> requests;

private:
  const Type& typeNamed(const Name& name, Type::Kind kind) const;
  void declareTypes();
  std::vector<std::set<ir::Id>> spawners() const;
  std::vector<std::set<ir::Id>> familiesOfArchetypes() const;
  void declareFamily(const std::set<ir::Id>& family);
  void declareStates(StateMachine& machine, const Names& states);
  void declareVariables(ir::Id archetype);
  void declareProtocol(ir::Id id, const std::set<ir::Id>& spawners);
  Type typeOf(const Variable& variable) const;

  Table<Type> types_{"type"};
};

inline ir::Expr nobody() {
  return ir::Expr::object(ir::none, ir::none);
}

} // namespace lowerc::session
