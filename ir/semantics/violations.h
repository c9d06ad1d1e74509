#pragma once

#include "ir/semantics/monitor_run.h"
#include "ir/semantics/replay.h"

#include <algorithm>

namespace lowerc::ir {

/// Whether the edge of a monitor without parameters matches the run's last state, or an event of its last step.
inline bool endsInViolation(const Model& model, const Run& run, const Monitor& monitor, const Monitor::Edge& edge) {
  const State& end = run.stateAfter(run.steps.size());
  const MonitorRun instance(model, monitor, {}, end);
  if (edge.event.empty()) {
    return instance.matches(edge, nullptr, end);
  }
  const std::vector<Occurrence>& events = run.steps.back().events;
  return std::any_of(events.begin(), events.end(),
                     [&](const Occurrence& event) { return instance.matches(edge, &event, end); });
}

} // namespace lowerc::ir
