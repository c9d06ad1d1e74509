// What agents observe. docs/ir.md defines it in words, and `viewOf` on the states of the reference interpreter.
#pragma once

#include "ir/logic/observation.h"
#include "ir/semantics/state.h"

#include <set>

namespace lowerc::ir {

/// Whether a query or fairness condition speaks of knowledge or strategies.
bool asksAboutAgents(const Model& model);

/// An agent that can choose a rule.
struct Actor {
  Id agent = environment;
  /// The static object that the rule's agent parameter then stands for, if it has one.
  Id self = none;
};
std::vector<Actor> actorsOf(const Model& model, const Rule& rule);

/// Null if the agent has no view of the whole class.
const ClassView* classViewOf(const Agent& agent, Id owner);
/// The cells of static objects that the agent observes, by name or through their class.
std::set<Cell> cellsObservedBy(const Model& model, Id agent);
/// The fields that the agent observes of some object.
std::set<Id> fieldsObservedBy(const Model& model, Id agent);
/// Whether the agent sees of the frames of a class where they return to, as it does if it can make them return.
bool seesCallersOf(const Model& model, Id agent, Id owner);

/// Gives each agent a view of the classes whose made or called objects it moves, unless it has one.
void observeMovedClasses(Model& model);

/// A value as agents see it. A reference to a made object shows only that object's number.
Value asSeen(const Model& model, const State& state, const Value& value);
/// Two states look alike to the agent if these are equal.
std::vector<Value> viewOf(const Model& model, const State& state, Id agent);

} // namespace lowerc::ir
