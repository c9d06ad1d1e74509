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

  const Resources& resources() const { return resources_; }
  std::uint64_t spent() const { return spent_; }
  /// Throws `OutOfBudget`.
  void spend(std::uint64_t amount, std::size_t bytesInUse = 0);

private:
  const Resources& resources_;
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

/// Nothing if no path leads to the sought node.
std::optional<Path> propagate(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints,
                              const Setting& setting, WorkMeter& effort);

} // namespace lowerc::backends::flavers
