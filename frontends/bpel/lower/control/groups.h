#pragma once

#include "frontends/bpel/lower/control/faults.h"

namespace lowerc::bpel {

/// The threads that one thread forks and waits for: the branches of a flow or `forEach`, or a scope's activity and
/// event handlers.
///
/// Terminating them takes one rule for the whole group, once each has finished what termination waits for.
class Group {
public:
  /// `isCutShort` is a field that, once set, terminates the threads without a fault.
  Group(Round& round, Threads& threads, Faults& faults, const Site& site,
        std::optional<ir::Expr> isCutShort = std::nullopt);

  Context addThread(const std::string& name, const ir::Place& place);
  /// A location at which the forking thread is while the others run. `held` are to be released if it ends there.
  Site addWaiting(const std::string& suffix, const std::vector<ir::Expr>& held = {});
  /// Adds the steps that terminate the threads. If they were cut short, the forking thread goes on to `next`.
  void close(const Point& next = {});

private:
  Threads& threads_;
  Faults& faults_;
  Site site_;
  std::optional<ir::Expr> isCutShort_;
  /// That one of the threads has raised a fault which the forking thread is to deal with.
  ir::Expr hasFault_;
  Context inside_;
  std::vector<ir::Id> members_;
  std::vector<std::pair<Site, std::vector<ir::Expr>>> waiting_;
};

} // namespace lowerc::bpel
