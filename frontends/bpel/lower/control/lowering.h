#pragma once

#include "frontends/bpel/lower/control/links.h"
#include "frontends/bpel/lower/control/messaging.h"

#include <functional>

namespace lowerc::bpel {

/// What a `forEach` or an `onEvent` needs of its scope.
struct ScopeUse {
  /// Makes the scope's first step, of which the transaction has the part that is the scope's own.
  std::function<Initialised(const Site&, Transaction, const Point&)> enter;
  /// Where the scope goes on after a fault handler, if that is not where it does otherwise.
  ir::Id handled = ir::none;
};

/// All that goes into lowering one instance.
struct Lowering {
  explicit Lowering(Instance made) : instance(std::move(made)) {}
  Lowering(const Lowering&) = delete;
  Lowering& operator=(const Lowering&) = delete;

  Instance instance;
  Round& round = instance.round;
  Threads threads{instance};
  Faults faults{instance, threads};
  Declarations declarations{instance};
  Isolation isolation{instance, declarations};
  Links links{instance, threads, faults, isolation};
  Partners partners{instance};
  Signals signals{instance, threads};
  Messaging messaging{instance, threads, faults, declarations, partners, signals};
  /// For each activity outside fault, compensation and termination handlers, by its element: that it starts.
  std::map<ir::Id, std::vector<ir::Expr>> starts;
};

// An activity is lowered to a piece of its thread's automaton that ends at `to`. Each function takes what is
// initialised before the activity, and returns what is after it.

/// The activity with its links.
Initialised lower(Lowering& lowering, const Activity& activity, const Site& from, const Initialised& before,
                  const Point& to, const ScopeUse& use = {});
/// A scope, the process, or an invoke with the handlers that make it one.
Initialised lowerScope(Lowering& lowering, const Activity& scope, const Site& site, const Initialised& before,
                       const Point& to, const ScopeUse& use);
/// The scope's own activity, with its event handlers beside it.
Initialised lowerWithEventHandlers(Lowering& lowering, const Activity& scope, const Site& site,
                                   const Initialised& before, const Point& to);
Initialised lowerForEach(Lowering& lowering, const Activity& activity, const ForEach& loop, const Site& site,
                         const Initialised& before, const Point& to);

/// The site of a step into a branch or handler.
Site siteOf(Lowering& lowering, const Branch& branch, Site site);

/// An alarm or `wait` that has been set.
struct Timer {
  /// The event of its firing.
  ir::Event due;
  /// Its duration or deadline, if that is a constant.
  std::optional<std::string> time;
  /// The same as the step that sets it has computed it.
  ir::Expr text;
  ir::Expr isSet;

  /// That none of the alarms has to fire before it.
  ir::Expr isNextAmong(const std::vector<ConstantAlarm>& alarms) const;
};

/// Makes the transaction set an alarm.
Timer setAlarm(Lowering& lowering, const Alarm& alarm, const std::string& name, Transaction& transaction);

/// The same for the timeout of a `receive`, which a negative or malformed time does not set.
Timer setTimeout(Lowering& lowering, const Alarm& alarm, const Site& site, Transaction& transaction);

/// The value as later steps can read it: a constant, or a field that the transaction sets.
ir::Expr remember(Lowering& lowering, const Site& site, const std::string& name, const ir::Expr& value,
                  Transaction& transaction);

/// Lowers the whole process, but for its partners' rules.
void lowerProcess(Lowering& lowering);

} // namespace lowerc::bpel
