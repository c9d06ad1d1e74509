// The one IR: objects, guarded rules and monitors. docs/ir.md gives its text form, and the reference interpreter
// its meaning.
#pragma once

#include "ir/core/event_role.h"
#include "ir/core/formula.h"
#include "ir/core/marks.h"
#include "ir/core/outline.h"
#include "ir/core/ranges.h"
#include "ir/core/source.h"

#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lowerc::ir {

/// Where an entity came from: its place, and its element of the outline if it has one.
struct Origin {
  Place place;
  Id element = none;
};

struct Enumeration {
  std::string name;
  std::vector<std::string> members;
  /// Whether its members are labels of the outline, by which an event says which element it is about.
  bool namesSites = false;
  /// The member that stands for no value, and that traces leave out.
  Id absent = none;
};

struct Location {
  std::string name;
  bool final = false;
  Id element = none;
};

struct Class {
  std::string name;
  /// New objects start at the first.
  std::vector<Location> locations;
  std::vector<Id> fields;
  Origin origin;
  /// The policy that is in force for as long as a frame of this class is live, if any.
  std::string framing;
};

struct Field {
  std::string name;
  Id owner = none;
  Sort sort;
  Value initial;
  /// Static objects start with any value that the initial condition allows.
  bool arbitrary = false;
  /// When the source's datum exists. For reports and property files only: the field always has a value.
  Expr definedWhen;
  Origin origin;
  /// For a presence bit: the name of the datum that is there while it is true. That datum need not have a field.
  std::string presenceOf;
};

/// An object that exists from the start.
struct Object {
  std::string name;
  Id owner = none;
  Id location = 0;
  /// Fields that do not start as their class says.
  std::vector<std::pair<Id, Value>> values;
  Origin origin;
  /// The agent whose object it is, if any. An agent has at most one.
  Id agent = none;
};

/// A field of a static object or, where `field` is `none`, its location.
struct Cell {
  Id object = none;
  Id field = none;
  auto operator<=>(const Cell& other) const = default;
};

/// What an agent observes of every object of a class, be it static, made or called: that it is there, its location,
/// and these fields.
struct ClassView {
  Id owner = none;
  std::vector<Id> fields;
};

struct Agent {
  std::string name;
  std::vector<Cell> observes;
  Origin origin;
  /// Only the environment can.
  bool observesAll = false;
  std::vector<ClassView> observesClasses;
  /// The agent to which its events are messages, if there is one.
  Id peer = none;
};

/// The first agent of every model. It schedules the others.
inline constexpr Id environment = 0;

struct Group {
  std::string name;
  std::vector<Id> agents;
  /// Whether a member's strategy must choose alike in states that look alike to it.
  bool isUniform = false;
};

struct Predicate {
  std::string name;
  /// May use earlier predicates.
  Expr body;
  Origin origin;
};

struct Parameter {
  std::string name;
  /// A reference ranges over the live objects of its class.
  Sort sort;
  /// The agent that picks the value, where it is not the rule's.
  Id chooser = none;
  /// Why this stands for a value that is not known exactly; empty if it is a real choice.
  Approximation approximate;
  /// For an approximate one: whether all of this name stand for the same value, in every rule and at every step.
  bool isUniform = false;
  /// As for a field.
  std::string presenceOf;
  /// Whether it is the length of a list in a message.
  bool isLength = false;

  Expr expr() const { return Expr::variable(name, sort); }
};

struct Move {
  Expr object;
  /// `none` matches any location.
  Id from = none;
  Id to = none;
};

struct Effect {
  enum class Kind {
    Assign, ///< `object.field := value`
    New,    ///< Makes an object of `owner`, called `name`, with the assignments in `body`.
    Delete, ///< Deletes `object`, and nulls references to it.
    ForAll, ///< Does `body` for each object `name` of `owner` for which `value` holds.
    Choose, ///< Does one of the cases in `body` that hold, or nothing if none does.
    Case,   ///< Within a choice: does `body` if `value` holds.
    Call,   ///< As `New`, and suspends `object` until the new frame returns through one of `exits`.
    Return, ///< Deletes the frame `object`, and resumes its caller through the exit `name`.
  };

  Kind kind = Kind::Assign;
  Expr object;
  Id field = none;
  Expr value;
  std::string name;
  Id owner = none;
  std::vector<Effect> body;
  /// The caller's location for each exit.
  std::vector<std::pair<std::string, Id>> exits;

  /// `target` is a field read.
  static Effect assign(const Expr& target, Expr value) {
    return {Kind::Assign, target[0], target.id(), std::move(value)};
  }
  bool creates() const { return kind == Kind::New || kind == Kind::Call; }
};

struct Event {
  std::string name;
  std::vector<Expr> arguments;
  /// It happens only if this holds before the step.
  Expr condition;
  /// For a fault: whether it says that a call is left unanswered, and whether it only passes on to a caller that its
  /// callee has ended. Either follows from something earlier in the run.
  bool isMissingReply = false;
  bool isRelayed = false;

  /// The argument at this position if it is a constant string; else empty.
  std::string textAt(std::size_t position) const;
};

/// An operation of a partner in one direction, and the data of the partner's object that hold its last messages.
struct Port {
  Id partner = none;
  std::string operation;
  /// Whether the partner calls.
  bool isInbound = false;
  std::string request;
  std::string response;
};

struct Rule {
  std::string name;
  std::vector<Parameter> parameters;
  Id agent = environment;
  /// If set, the agent is instead that of the object that this parameter stands for.
  Id agentParameter = none;
  std::vector<Move> moves;
  Expr guard;
  /// Simultaneous: they all read the state before the step.
  std::vector<Effect> effects;
  std::vector<Event> events;
  /// Why the rule may allow steps that the source does not; empty if it is exact.
  Approximation approximate;
  /// Set for a rule that does nothing but say where the model stops short of its source: which bound that is.
  Bound bound;
  Origin origin;
  /// The source line, shown as a comment.
  std::string excerpt;
  /// Whether it can be proposed although an assignment is out of range, so that the run halts.
  bool mayHalt = false;
  /// Whether it is a step of all agents at once, whose parameters are their actions.
  bool isJoint = false;

  /// The reason why the rule or one of its parameters is approximate, or nothing.
  const Approximation& approximation() const;
  bool isApproximate() const { return !approximation().empty(); }
  bool marksBound() const { return !bound.reason.empty(); }
  Id findParameter(const std::string& wanted) const;
};

/// For each `choose` of the rule, what a step can give for it: `none`, or a case.
std::vector<std::vector<Id>> choicesOf(const Rule& rule);
/// Whether no field that a `choose` assigns is assigned by another effect of the rule too.
bool hasSeparateChoices(const Rule& rule);

/// An automaton that watches a run and never writes the model.
struct Monitor {
  enum class Kind {
    Never,  ///< A property: no run enters a marked state.
    Accept, ///< A property: every run that ends does so in a marked state.
    Assume, ///< Runs that enter a marked state are not considered.
    Goal,   ///< Some run enters a marked state.
  };
  struct Edge {
    Id from = none;
    Id to = none;
    /// Empty for an edge that watches states rather than events.
    std::string event;
    /// Parameters and constants; nothing matches anything.
    std::vector<std::optional<Expr>> arguments;
    /// Read after the step.
    Expr guard;

    /// False if the names, the number of arguments or two constants differ.
    bool mayMatch(const Event& candidate) const;
  };

  std::string name;
  Kind kind = Kind::Never;
  std::vector<Parameter> parameters;
  /// The first is the start.
  std::vector<std::string> states;
  std::vector<Id> marked;
  /// A marked state counts only while this holds.
  Expr condition;
  std::vector<Edge> edges;
  Origin origin;
  /// For `Accept`: states that no run may enter, whether it ends or not.
  std::vector<Id> offending;

  bool isMarked(Id state) const { return llvm::is_contained(marked, state); }
  bool isAssumed() const { return kind == Kind::Assume; }
  /// Removes the edges that leave a violation. One step can have several events, and is judged only after the last.
  void keepViolations();
  /// Whether it only waits in its start for something that marks it for good.
  bool isLatch() const;
  /// Whether it forbids single events and states, so that one violation has no bearing on the next.
  bool listsViolations() const { return kind == Kind::Never && isLatch() && parameters.empty() && condition.isTrue(); }
};

struct DeadlockFreedom {};

/// That a monitor is satisfied, in the sense of its kind.
struct MonitorClaim {
  Id monitor = none;
};

/// A property as it is written. Passes and engines see it through `problemOf` and `Observation`, in ir/logic/.
struct Query {
  std::string name;
  /// A formula has only its own fairness conditions here.
  std::variant<FairFormula, MonitorClaim, DeadlockFreedom> claim;
  Origin origin;
  /// Asked only in order to judge another query, so it needs no trace.
  bool isProbe = false;
  /// A standard check of its language, which holds too often to be worth a witness.
  bool isBuiltIn = false;
  /// Whether it asks that the outline's constraints agree, so that a violation is explained by those that conflict.
  bool asksConsistency = false;

  /// `none` for any other claim.
  Id monitor() const {
    const auto* claimed = std::get_if<MonitorClaim>(&claim);
    return claimed != nullptr ? claimed->monitor : none;
  }
};

struct Model {
  std::string name;
  /// Whether a state without steps ends the run, rather than repeat for ever.
  bool haltsWhenStuck = false;
  /// What the front end took for granted, for reports to repeat.
  std::vector<std::string> notes;
  std::vector<Element> outline;
  /// By the names of events. One that is not listed has no role.
  std::map<std::string, EventRole> eventRoles;
  std::vector<Enumeration> enumerations;
  std::vector<Class> classes;
  std::vector<Field> fields;
  std::vector<Object> objects;
  std::vector<Agent> agents = {Agent{.name = "Environment", .observesAll = true}};
  std::vector<Group> groups;
  std::vector<Port> ports;
  Expr initially;
  /// For every query that is a formula.
  std::vector<Formula> fairness;
  std::vector<Predicate> predicates;
  std::vector<Rule> rules;
  std::vector<Monitor> monitors;
  std::vector<Query> queries;

  Expr objectExpr(Id object) const { return Expr::object(object, objects[object].owner); }
  Expr read(const Cell& cell) const {
    return Expr::field(objectExpr(cell.object), cell.field, fields[cell.field].sort);
  }
  std::vector<Id> objectsOf(Id owner) const;
  /// The location, if the class has any, and the fields.
  std::vector<Cell> cellsOf(Id object) const;
  /// Nothing where the value is arbitrary.
  std::optional<Value> initialValue(const Cell& cell) const;
  /// Every value of a bool, enumeration or range, or the static objects of a class.
  std::vector<Value> valuesOf(const Sort& sort) const;
  /// Whether the declarations alone fix one initial state.
  bool hasOneStart() const;
  bool hasAssumptions() const { return llvm::any_of(monitors, std::mem_fn(&Monitor::isAssumed)); }
  /// That every static object with locations is at a final one.
  Expr allFinal() const;
  /// The object's agent, or else the environment.
  Id agentOf(Id object) const;
  /// The agent's object, or `none`.
  Id objectOf(Id agent) const;
  const Port* findPort(Id partner, const std::string& operation, bool isInbound) const;
  EventRole roleOf(const std::string& event) const { return lookupOr(eventRoles, event, EventRole::None); }
  /// The first of these events or occurrences that has the role, or null.
  template <class Named>
  const Named* findRole(const std::vector<Named>& events, EventRole role) const {
    return findOrNull(events, [&](const Named& event) { return roleOf(event.name) == role; });
  }
  bool emits(const Rule& rule, EventRole role) const { return findRole(rule.events, role) != nullptr; }
  /// `Plain` for `none`.
  Shape shapeOf(Id element) const { return element == none ? Shape::Plain : outline[element].shape; }
  /// The names from the outline's root down to `element`, with slashes between them.
  std::string pathOf(Id element) const;
  bool isWithin(Id element, Id ancestor) const;
  /// What a user calls a field of the object named `object`.
  std::string sourceName(const std::string& object, Id field) const;
  /// The same for the datum of a presence bit; empty for any other field.
  std::string sourceNameOfDatum(const std::string& object, Id field) const;
  /// Where a violation by this edge lies: at the rule that emits its event, or else at the predicate that it tests.
  const Origin& siteOf(const Monitor& monitor, const Monitor::Edge& edge, Id rule) const;
  /// `expr` with predicates replaced by their bodies.
  Expr expandPredicates(const Expr& expr) const;
};

template <class List>
Id countOf(const List& list) {
  return static_cast<Id>(list.size());
}

template <class List>
std::vector<Id> idsOf(const List& list) {
  std::vector<Id> ids(list.size());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

template <class Entity>
Id append(std::vector<Entity>& list, Entity entity) {
  list.push_back(std::move(entity));
  return countOf(list) - 1;
}

template <class Entity>
Id findNamed(const std::vector<Entity>& list, const std::string& name) {
  for (Id id = 0; id < countOf(list); ++id) {
    if (list[id].name == name) {
      return id;
    }
  }
  return none;
}

template <class Entity>
std::vector<std::string> namesOf(const std::vector<Entity>& list) {
  return mapToVector(list, [](const Entity& entity) { return std::string(entity.name); });
}

} // namespace lowerc::ir
