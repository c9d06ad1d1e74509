#pragma once

#include "ir/semantics/interpreter.h"

#include <optional>
#include <vector>

namespace lowerc::ir {

/// A trace as the reference interpreter executed it.
struct Run {
  State initial;
  std::vector<Outcome> steps;
  std::optional<std::size_t> loopStart;
  std::vector<Value> monitorArguments;

  /// The state after `count` steps.
  const State& stateAfter(std::size_t count) const { return count == 0 ? initial : steps[count - 1].state; }
  const State& finalState() const { return stateAfter(steps.size()); }
};

/// A string that no model mentions, or an object that a run with fewer than `serial` objects has not made.
Value unmentioned(const Sort& sort, Id serial);

/// Nothing if the start or a step is impossible.
std::optional<Run> replay(const Model& model, const Trace& trace);

/// Whether this one run proves that the query is violated, whatever else the model can do.
bool refutes(const Model& model, const Run& run, const Query& query);
/// The same with the benefit of the doubt, where the interpreter cannot tell: the caller says whether the run ends
/// stuck, and an assumption about all numbers counts as kept.
bool mayRefute(const Model& model, const Run& run, const Query& query, bool endsStuck);
/// Whether the run keeps to the assumptions and ends where the monitor has what it seeks, with the same benefit.
bool mayAttain(const Model& model, const Run& run, const Monitor& goal);
/// Whether the run keeps to the assumptions, with the same benefit.
bool mayKeepAssumptions(const Model& model, const Run& run);
/// Whether the edge of a monitor without parameters matches the run's last state, or an event of its last step.
bool endsInViolation(const Model& model, const Run& run, const Monitor& monitor, const Monitor::Edge& edge);

} // namespace lowerc::ir
