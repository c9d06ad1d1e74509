// What becomes of a fault that an invoke gets: a fault policy may retry the call, abort the instance or replay the
// scope, before any handler sees the fault.
#pragma once

#include "frontends/bpel/lower/control/declarations.h"
#include "frontends/bpel/lower/control/faults.h"

namespace lowerc::bpel {

/// For one invoke.
class FailedCalls {
public:
  FailedCalls(Instance& instance, Threads& threads, Faults& faults, Declarations& declarations, const Activity& invoke,
              const Site& site);

  /// Where the call is made from, which a retry comes back to.
  const Site& start() const { return start_; }
  void raise(const Site& site, const Transaction& transaction, const ir::Expr& guard, const Fault& fault);
  /// Lets the environment fail the call with each fault of the engine that a handler or a policy would take.
  void addRuntimeFaults(const Site& site, const Transaction& transaction, const ir::Expr& guard);
  /// Gives the rules that `add` makes to the environment.
  void asEnvironment(const std::function<void()>& add) const;

private:
  const CallFault* known(const Fault& fault) const;
  /// Returns that no condition of a policy matches.
  ir::Expr applyPolicies(const Site& site, Transaction& transaction, const ir::Expr& guard, const Fault& fault);
  void recover(const Site& site, const Transaction& transaction, const ir::Expr& guard, const Fault& fault,
               const Recovery& recovery);

  Instance& instance_;
  Threads& threads_;
  Faults& faults_;
  Declarations& declarations_;
  const Activity& invoke_;
  Site start_;
  /// How many there have been; constant where no policy counts them.
  ir::Expr retries_ = ir::Expr::number(0);
};

} // namespace lowerc::bpel
