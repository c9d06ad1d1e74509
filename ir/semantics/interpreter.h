// The reference interpreter. It is small and slow on purpose: it defines what a model means, every counterexample
// is replayed on it, and passes and engines are tested against it.
#pragma once

#include "ir/semantics/state.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::ir {

/// An event as it happened.
struct Occurrence {
  std::string name;
  std::vector<Value> arguments;
  /// Its position among the rule's events.
  Id index = none;
};

struct Outcome {
  Step step;
  State state;
  std::vector<Occurrence> events;
};

class Interpreter {
public:
  /// A parameter or starting value of an unbounded sort ranges over the `samples` that fit it.
  explicit Interpreter(const Model& model, std::vector<Value> samples = {})
      : model_(model), samples_(std::move(samples)) {}

  /// The state in which arbitrary fields have these values, if the initial condition allows it.
  std::optional<State> start(const std::vector<std::pair<Cell, Value>>& values) const;
  std::vector<State> initialStates() const;
  /// Nothing if the step is not possible.
  std::optional<Outcome> fire(const State& state, const Step& step) const;
  /// The same in place, and without the events. If the step is not possible, the state stays as it is.
  bool advance(State& state, const Step& step) const;
  std::vector<Outcome> successors(const State& state) const;
  /// Whether certainly no step is possible. False also where that rests on values beyond the samples, or on too many
  /// joint actions.
  bool isStuck(const State& state) const;
  /// Whether every object that has locations is at a final one.
  bool isFinal(const State& state) const;
  /// False if a move or conjunct that no parameter affects rules the rule out.
  bool mightFire(const State& state, const Rule& rule) const;
  /// For each parameter, the values with which the conjuncts of the guard that read no other parameter hold.
  std::vector<std::vector<Value>> allowedArguments(const State& state, const Rule& rule) const;
  /// For each `choose`, what a step with these arguments may give for it.
  std::vector<std::vector<Id>> allowedCases(const State& state, const Rule& rule,
                                            const std::vector<Value>& arguments) const;
  Id agentOf(const Step& step) const;

private:
  std::vector<Value> domain(const Sort& sort, const State& state) const;
  /// Calls `see` with each step that may be possible, until it returns false.
  void forEachCandidate(const State& state, Id rule, const std::function<bool(const Step&)>& see) const;

  const Model& model_;
  std::vector<Value> samples_;
};

} // namespace lowerc::ir
