// A session system as it is written.
#pragma once

#include "ir/core/source.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::session {

struct Name {
  std::string text;
  ir::Place place;
};

using Names = std::vector<Name>;

struct Term {
  enum class Kind { True, False, None, Path, Not, And, Or, Equal, NotEqual };

  Kind kind = Kind::True;
  ir::Place place;
  /// Its first name may be `self`.
  Names path;
  std::vector<Term> operands;
};

struct Assignment {
  Names target;
  /// Nothing for `any`.
  std::optional<Term> value;
};

/// What the transitions of archetypes and protocols have in common.
struct Arrow {
  Names from;
  Name to;
  Term guard;
  std::vector<Assignment> assignments;
};

struct Operation {
  enum class Kind { Nothing, Spawn, Join, BlockingJoin, Query, Kill };

  Kind kind = Kind::Nothing;
  Name protocol;
  Name role;
  /// Those of the session that a query waits for; any, if there is none.
  Names states;
  Term constraint;

  /// Whether the agent waits until it is served.
  bool blocks() const { return kind == Kind::BlockingJoin || kind == Kind::Query; }
};

struct AgentMove {
  Arrow arrow;
  Operation operation;
};

struct Variable {
  Name name;
  bool isReference = false;
  Names types;
  std::optional<Term> initial;
};

struct Archetype {
  Name name;
  Names states;
  std::vector<Variable> variables;
  std::vector<AgentMove> moves;
};

struct Action {
  struct Participant {
    Name role;
    bool leaves = false;
  };

  Arrow arrow;
  Name name;
  std::vector<Participant> participants;
};

struct Protocol {
  struct Role {
    Name name;
    Names archetypes;
  };

  Name name;
  Names states;
  std::vector<Role> roles;
  std::vector<Action> actions;
};

/// An agent or session of the initial configuration.
struct Resident {
  Name name;
  /// For agents that are alike, and have no names of their own.
  std::optional<int> copies;
  Name type;
  std::optional<Name> owner;
  std::optional<Name> state;
  std::vector<std::pair<Name, Term>> settings;
};

/// A pattern, or one side of a wall.
struct Shape {
  struct Node {
    Name name;
    /// Archetypes, or one protocol; none for a request.
    Names types;
    Operation request;
    /// The owner of a session, or the agent that has made a request.
    std::optional<Name> by;
    Names states;
  };

  ir::Place place;
  std::vector<Node> nodes;
  std::vector<Term> conditions;
};

struct Property {
  Name name;
  Shape first;
  /// For a wall.
  std::optional<Shape> later;
};

struct Syntax {
  struct Enumeration {
    Name name;
    Names members;
  };

  std::vector<Enumeration> enumerations;
  std::vector<Archetype> archetypes;
  std::vector<Protocol> protocols;
  Names arrivals;
  std::vector<Resident> agents;
  std::vector<Resident> sessions;
  std::vector<Property> properties;
};

Syntax readSystem(const ir::Source& source);

} // namespace lowerc::session
