#pragma once

#include "ir/core/model.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace lowerc::ir {

/// A live object of the reference interpreter.
struct Instance {
  Id owner = none;
  Id location = 0;
  std::map<Id, Value> fields;
  /// For a frame: the object that waits for it, and where that resumes after each exit.
  Id caller = none;
  std::vector<std::pair<std::string, Id>> exits;
  /// What agents know a made object by: the lowest number from 1 that no live object of its class had when it was made.
  Id number = 0;

  auto operator<=>(const Instance& other) const = default;
};

/// Static objects keep their ids. A new object takes the next id, so a fresh name never comes back.
struct State {
  std::map<Id, Instance> objects;
  Id nextObject = 0;

  auto operator<=>(const State& other) const = default;
};

/// One firing of a rule.
struct Step {
  Id rule = none;
  std::vector<Value> arguments;
  /// The case that each `choose` takes, or `none` where no case holds.
  std::vector<Id> choices;
};

/// A run as engines report it: enough to replay it.
struct Trace {
  /// The values that arbitrary fields start with.
  std::vector<std::pair<Cell, Value>> start;
  std::vector<Step> steps;
  /// If the run is endless, the step at which its loop begins; the number of steps if it is stuck.
  std::optional<std::size_t> loopStart;
  /// The monitor that the run is about, if it has parameters, and their values.
  Id monitor = none;
  std::vector<Value> monitorArguments;
};

/// Variables with their values, innermost last.
using Bindings = std::vector<std::pair<std::string, Value>>;

Bindings bindAll(const std::vector<Parameter>& parameters, const std::vector<Value>& values);

/// The value of an expression without modalities. Through `null`, a field reads as its class's starting value and
/// `at` is false.
Value evaluate(const Model& model, const State& state, const Expr& expr, const Bindings& bindings = {});

} // namespace lowerc::ir
