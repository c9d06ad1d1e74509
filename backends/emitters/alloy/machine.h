// The part of the IR that the Alloy encoding states: static objects, and histories of objects that never change.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <functional>
#include <map>
#include <set>

namespace lowerc::backends::alloy {

/// A rule with one case of each `choose`. Predicates are expanded, fields that never change are folded, and each
/// parameter and new object is a variable with an id of its own.
struct Action {
  struct Condition {
    ir::Expr expr;
    /// The element of a field that was folded away, such as the constraint that this stems from.
    std::string label;
  };
  struct Creation {
    ir::Expr object;
    std::map<ir::Id, ir::Expr> values;
  };

  const ir::Rule* rule = nullptr;
  std::vector<ir::Expr> parameters;
  /// All that the step needs: its locations, its guard, and that its values are in range.
  std::vector<Condition> conditions;
  /// The next location of each object that moves.
  std::map<ir::Id, ir::Id> moves;
  std::map<ir::Cell, ir::Expr> updates;
  std::vector<Creation> made;
  std::vector<ir::Event> events;
};

/// A monitor, with its edges matched against the events of the actions.
struct Watcher {
  struct Edge {
    ir::Id from;
    ir::Id to;
    /// `none` for an edge that watches states.
    ir::Id action;
    ir::Expr before;
    ir::Expr after;
  };

  const ir::Monitor* monitor = nullptr;
  std::vector<ir::Expr> parameters;
  /// That the parameters are in range.
  ir::Expr domain;
  ir::Expr condition;
  /// By the position of their event in its step.
  std::map<ir::Id, std::vector<Edge>> onEvents;
  std::vector<Edge> onStates;

  bool isAssumption() const { return monitor->kind == ir::Monitor::Kind::Assume; }
};

/// One question to Alloy. A property can need several, and several properties the same.
struct Command {
  enum class Kind { Goal, Invariant, AtStart, DeadlockFree, Monitor };

  Kind kind = Kind::Goal;
  ir::Expr condition;
  ir::Id watcher = ir::none;
  std::string name;
  std::vector<std::string> properties;
  ir::Place place;
};

struct Machine {
  const ir::Model& model;
  /// The most steps of a run.
  int length = 0;
  /// The fields of static objects that are assigned, or start at any value.
  std::set<ir::Cell> cells;
  /// The classes without static objects, and the static objects that have locations.
  std::vector<ir::Id> histories;
  std::vector<ir::Id> movers;
  ir::Expr initially;
  std::vector<Action> actions;
  /// Where the model stops short of its source.
  std::vector<Action> bounds;
  std::vector<Watcher> watchers;
  std::vector<Command> commands;
  ir::Id variableCount = 0;

  /// No run has a greater sum of its actions' weights.
  int mostAlongRun(const std::function<int(const Action&)>& weight) const;
  /// The most objects of a history.
  int population(ir::Id owner) const;
  /// Whether some command needs to know that no step is possible.
  bool asksForStuck() const;
};

/// Refuses what has no encoding, and warns of each property that is left out.
Machine machineOf(const ir::Model& model, int length, ir::Warnings& warnings);
/// Gives a machine that has its actions the commands for the model's queries, and the watchers for those and for the
/// assumptions.
void addCommands(Machine& machine, ir::Warnings& warnings);

} // namespace lowerc::backends::alloy
