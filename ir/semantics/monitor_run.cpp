#include "ir/semantics/monitor_run.h"

#include <algorithm>

namespace lowerc::ir {

MonitorRun::MonitorRun(const Model& model, const Monitor& monitor, const std::vector<Value>& arguments,
                       const State& initial)
    : model_(&model), monitor_(&monitor), bindings_(bindAll(monitor.parameters, arguments)) {
  follow(nullptr, initial);
}

void MonitorRun::advance(const std::vector<Occurrence>& events, const State& after) {
  for (const Occurrence& event : events) {
    follow(&event, after);
  }
  follow(nullptr, after);
}

bool MonitorRun::isMarked(const State& state) const {
  return isInOneOf(monitor_->marked) && evaluate(*model_, state, monitor_->condition, bindings_).truth();
}

bool MonitorRun::isInOneOf(const std::vector<Id>& listed) const {
  return llvm::any_of(listed, [&](Id id) { return states_.contains(id); });
}

void MonitorRun::follow(const Occurrence* event, const State& state) {
  std::set<Id> next;
  for (const Id current : states_) {
    bool moved = false;
    for (const Monitor::Edge& edge : monitor_->edges) {
      if (edge.from == current && matches(edge, event, state)) {
        next.insert(edge.to);
        moved = true;
      }
    }
    if (!moved) {
      next.insert(current);
    }
  }
  states_ = std::move(next);
}

bool MonitorRun::matches(const Monitor::Edge& edge, const Occurrence* event, const State& state) const {
  if (event == nullptr) {
    return edge.event.empty() && evaluate(*model_, state, edge.guard, bindings_).truth();
  }
  if (edge.event.empty() || edge.event != event->name || edge.arguments.size() > event->arguments.size()) {
    return false;
  }
  for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
    const std::optional<Expr>& pattern = edge.arguments[index];
    // An empty state, so that an object which this step deleted still matches its name.
    if (pattern && evaluate(*model_, State(), *pattern, bindings_) != event->arguments[index]) {
      return false;
    }
  }
  return evaluate(*model_, state, edge.guard, bindings_).truth();
}

} // namespace lowerc::ir
