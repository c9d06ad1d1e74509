// The searches of one analysis: for the states in which a run stops, for a path to what is sought, and for a run
// along that path.
#pragma once

#include "backends/engines/flavers/constraints.h"
#include "backends/engines/flavers/trace_flow_graph.h"

namespace lowerc::backends::flavers {

/// A path through the graph to the sought node, which the constraints allow.
struct Path {
  struct Stop {
    /// `none` for the sought node.
    ir::Id id;
    const Action* action;
    /// What it has read of the tracked variables, and their values after it.
    std::vector<Fact> read;
    Valuation after;
  };

  Valuation start;
  std::vector<Stop> stops;
};

/// What a run must start from and avoid.
struct Setting {
  Term initially;
  Term excluded;
  /// A condition on the monitors that only the action `gate` may bring about.
  Term fenced;
  ir::Id gate = ir::none;
};

/// Counts work, so that where the analysis gives up does not depend on the machine.
class WorkMeter {
public:
  static Stop exhausted() { return {Stop::Cause::Work, "the flavers engine has used the work that it was given"}; }

  WorkMeter(const Resources& resources, std::uint64_t limit) : resources_(resources), limit_(limit) {}

  std::uint64_t spent() const { return spent_; }
  /// Throws `OutOfBudget`.
  void spend(std::uint64_t amount, std::size_t bytesInUse = 0);

private:
  const Resources& resources_;
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

/// The condition, on the model's variables, that no transition is possible, no bound is reached and `condition` holds.
/// It is narrowed to the facts that such a state can have; nothing if there can be no such state.
std::optional<Action> deadEnds(const Net& net, const Parallelism& parallelism, const ir::Expr& condition,
                               WorkMeter& effort);

/// Nothing if no path leads to the sought node.
std::optional<Path> propagate(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints,
                              const Setting& setting, WorkMeter& effort);

struct Replayed {
  /// If the path is feasible: a run of the model that ends where the sought condition holds.
  std::optional<std::vector<ir::Id>> run;
  Valuation start;
  /// If not: a task or variable, not yet tracked, that is in its way. `none` if all are tracked.
  ir::Id culprit = ir::none;
};

/// Fills in what the graph has hidden between the nodes of the path.
Replayed replayPath(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints, const Setting& setting,
                    const Path& path, WorkMeter& effort);

} // namespace lowerc::backends::flavers
