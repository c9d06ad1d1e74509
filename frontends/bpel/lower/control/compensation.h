// Compensation runs the handlers of a scope's completed children, the latest first. Each child is stamped with its
// place in the order of completion; one in a loop has a stack of stamps, each with a copy of what its handler reads.
// A child that has completed before one that it depends on through links is taken out of turn.
#pragma once

#include "frontends/bpel/lower/control/lowering.h"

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
  /// The field by which the activity that called it passes termination on, if that can be terminated.
  std::optional<ir::Expr> isTerminated;
  /// The field that says that it has been called, where a second call is a fault.
  std::optional<ir::Expr> wasCalled;
  /// The fields that the handler works on, if they are saved for each run of the scope.
  std::vector<ir::Expr> live;
  /// For each completed run, the latest first: its stamp, or 0, and then its copy of `live`.
  std::vector<std::vector<ir::Expr>> runs;

  /// If scopes that depend on it can complete before it: the highest stamp when its latest run began.
  std::optional<ir::Expr> beganAfter;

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
  /// For a child in a loop that can be overtaken: the field that has `count` as it was when the child began.
  std::map<const Activity*, ir::Expr> beginnings;
  /// Whether an activity that calls its handlers can be terminated.
  bool canBeTerminated = false;
  /// The field that says that `count` has been counted down, where a second call of a handler is a fault.
  std::optional<ir::Expr> wasCountedDown;

  /// Under this name, one round of lowering tells the next that it `canBeTerminated`.
  std::string terminationKey() const { return key + " is terminated"; }
};

/// Null if the scope has no child that can be compensated.
std::unique_ptr<Ledger> openLedger(Lowering& lowering, const Activity& scope, const Site& site);

/// Whether completing the scope puts it in the ledger, which may be null.
bool isInstalledIn(const Ledger* ledger, const Activity& scope);

/// Lets the scope's `entry` note what its compensation will need. Returns whether there is any such thing.
bool noteBeginning(Lowering& lowering, const Activity& scope, const Site& site, Transaction& entry);

/// Lowers the scope's compensation handler, or the default one, and makes `completion` install it. `own` is the
/// scope's ledger, if any. Returns the site from which that step can be taken.
Site installCompensation(Lowering& lowering, const Activity& scope, const Site& ending, const Context& outside,
                         Ledger* own, const Initialised& initialised, Transaction& completion);

/// Runs the handlers of the children named `target`, or of all.
void compensate(Lowering& lowering, const Site& site, const std::string& target, const Point& to);

} // namespace lowerc::bpel
