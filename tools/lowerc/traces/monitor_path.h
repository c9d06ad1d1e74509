#pragma once

#include "ir/semantics/monitor_run.h"
#include "tools/lowerc/traces/source_trace.h"

#include <map>

namespace lowerc::driver {

/// Follows an instance of a monitor along a run, and remembers a way to each state that it can be in.
class MonitorPath {
public:
  MonitorPath(const ir::Model& model, const ir::Monitor& monitor, const std::vector<ir::Value>& arguments,
              const ir::State& initial);

  /// Reads an event or, if that is null, the state. `shown` steps of the trace have passed by then.
  void follow(const ir::Occurrence* event, const ir::State& state, std::uint64_t shown);
  /// The way to an offending state or, failing that, to any.
  std::vector<SourceTrace::Visit> toViolation() const;

private:
  struct Link {
    ir::Id state;
    std::uint64_t step;
    ir::Id before;
  };

  const ir::Monitor& monitor_;
  ir::MonitorRun instance_;
  std::vector<Link> links_ = {{0, 0, ir::none}};
  /// By state, the last link of its way.
  std::map<ir::Id, ir::Id> ways_ = {{0, 0}};
};

} // namespace lowerc::driver
