// Compensation runs the handlers of a scope's completed children, the latest first. Each child is stamped with its
// place in the order of completion; one in a loop has a stack of stamps, each with a copy of what its handler reads.
#pragma once

#include "frontends/bpel/control/lowering.h"

#include <deque>

namespace lowerc::bpel {

/// A compensation handler, which is a thread that `compensate` calls.
struct Compensable {
  const Activity* scope = nullptr;
  ir::Id thread = ir::none;
  ir::Id start = ir::none;
  ir::Id done = ir::none;
  Catcher* catcher = nullptr;
  /// That isolation lets it start.
  ir::Expr canStart;
  /// The fields that the handler works on, if they are saved for each run of the scope.
  std::vector<ir::Expr> live;
  /// For each completed run, the latest first: its stamp, or 0, and then its copy of `live`.
  std::vector<std::vector<ir::Expr>> runs;

  const ir::Expr& stamp() const { return runs.front().front(); }
};

/// The compensation handlers that one scope can call.
struct Ledger {
  std::string key;
  /// The highest stamp.
  ir::Expr count;
  int capacity = 0;
  std::deque<Compensable> children;
  /// In a loop: the fields that must be as they were, for the children to be compensated.
  std::vector<ir::Expr> state;
  /// Those of them that say what is installed.
  std::vector<ir::Expr> stamps;
};

/// Null if the scope has no child that can be compensated.
std::unique_ptr<Ledger> openLedger(Lowering& lowering, const Activity& scope, const Site& site);

/// Lowers the scope's compensation handler, or the default one, and makes `completion` install it. `own` is the
/// scope's ledger, if any. Returns the site from which that step can be taken.
Site installCompensation(Lowering& lowering, const Activity& scope, const Site& ending, const Context& outside,
                         Ledger* own, const Initialised& initialised, Transaction& completion);

/// Runs the handlers of the children named `target`, or of all.
void compensate(Lowering& lowering, const Site& site, const std::string& target, const Point& to);

} // namespace lowerc::bpel
