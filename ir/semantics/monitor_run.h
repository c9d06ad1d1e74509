#pragma once

#include "ir/semantics/interpreter.h"

#include <set>
#include <vector>

namespace lowerc::ir {

/// One instance of a monitor, following one run: the reference for what monitors mean.
/// Where several edges match, all are followed; where none does, the instance stays.
class MonitorRun {
public:
  MonitorRun(const Model& model, const Monitor& monitor, const std::vector<Value>& arguments, const State& initial);

  /// Reads the step's events in order, and then the state it leads to.
  void advance(const std::vector<Occurrence>& events, const State& after);
  /// Whether it is in a marked state, and the monitor's condition holds in `state`.
  bool isMarked(const State& state) const;
  bool isOffending() const { return isInOneOf(monitor_->offending); }
  const std::set<Id>& states() const { return states_; }
  /// Whether the edge matches `event` or, if that is null, the state.
  bool matches(const Monitor::Edge& edge, const Occurrence* event, const State& state) const;

private:
  bool isInOneOf(const std::vector<Id>& listed) const;
  /// Follows the edges for `event`, or those that watch states if it is null.
  void follow(const Occurrence* event, const State& state);

  const Model* model_;
  const Monitor* monitor_;
  Bindings bindings_;
  std::set<Id> states_ = {0};
};

} // namespace lowerc::ir
