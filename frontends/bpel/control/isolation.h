#pragma once

#include "frontends/bpel/control/round.h"

namespace lowerc::bpel {

/// Keeps isolated scopes that share a variable from running at once. A lock is no field, but a predicate that lists
/// the locations of the scopes that hold it, so no way of leaving a scope can forget to release it.
class Isolation {
public:
  explicit Isolation(Instance& instance) : instance_(instance), round_(instance.round) {}

  /// That no isolated scope is using a variable that this one shares.
  ir::Expr canEnter(const Activity& scope);
  /// Makes the scope hold its variables while `isRunning`.
  void hold(const Activity& scope, const ir::Expr& isRunning);

  void declare(const Link& link);
  /// That the link's source is in an isolated scope that has not ended.
  ir::Expr hides(const Link& link) const;
  void hideLinks(const Activity& scope, const ir::Expr& isRunning);

  void finish();

private:
  ir::Expr addLock(const std::string& name, const ir::Place& place);

  Instance& instance_;
  Round& round_;
  std::map<unsigned, ir::Expr> variableLocks_;
  std::map<const Link*, ir::Expr> linkLocks_;
  /// By predicate.
  std::map<ir::Id, std::vector<ir::Expr>> holders_;
};

} // namespace lowerc::bpel
