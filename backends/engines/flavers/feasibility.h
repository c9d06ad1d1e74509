#pragma once

#include "backends/engines/flavers/propagation.h"

namespace lowerc::backends::flavers {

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
