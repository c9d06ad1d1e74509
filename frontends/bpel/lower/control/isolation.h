#pragma once

#include "frontends/bpel/lower/control/declarations.h"

namespace lowerc::bpel {

/// Keeps isolated scopes from running at once where one writes a variable, or a partner link's address, that the other
/// uses. A lock is no field, but a predicate that lists the locations of the scopes that hold it, so no way of leaving
/// a scope can forget to release it.
class Isolation {
public:
  Isolation(Instance& instance, Declarations& declarations)
      : instance_(instance), round_(instance.round), declarations_(declarations) {}

  /// That no isolated scope holds a lock that conflicts with those of this one.
  ir::Expr canEnter(const Activity& scope);
  /// Makes the scope hold its locks while `isRunning`.
  void hold(const Activity& scope, const ir::Expr& isRunning);

  void declare(const Link& link);
  /// That the link's source is in an isolated scope that has not ended.
  ir::Expr hides(const Link& link) const { return ir::lookupOr(linkLocks_, &link, ir::Expr::boolean(false)); }
  void hideLinks(const Activity& scope, const ir::Expr& isRunning);

  void finish();

private:
  /// That a scope is using what is shared, and that one is which may write it.
  struct Lock {
    ir::Expr isHeld;
    ir::Expr isHeldToWrite;
  };
  struct Claim {
    Lock lock;
    bool writes;
  };

  std::vector<Claim> claimsOf(const Activity& scope);
  /// `name` is that of a variable's store, or of an address's field.
  const Lock& lockOf(const std::string& name, const ir::Place& place);
  ir::Expr addLock(const std::string& name, const ir::Place& place);

  Instance& instance_;
  Round& round_;
  Declarations& declarations_;
  std::map<std::string, Lock> locks_;
  std::map<const Link*, ir::Expr> linkLocks_;
  /// By predicate.
  std::map<ir::Id, std::vector<ir::Expr>> holders_;
};

} // namespace lowerc::bpel
