// Where in a process's control a step stands.
#pragma once

#include "ir/core/model.h"

#include <vector>

namespace lowerc::bpel {

struct Catcher;
struct Ledger;

/// A location of a thread, with the events of the steps that leave it, if it is a start, or reach it, if an end.
struct Point {
  ir::Id location = ir::none;
  std::vector<ir::Event> events;
};

/// That a field must get its default back if a thread is terminated at this location.
struct Release {
  ir::Id location;
  ir::Expr field;
};

/// The body of a scope that has something to do when it is terminated.
struct Region {
  ir::Id terminating = ir::none;
  std::vector<ir::Id> locations;
  std::vector<Release> releases;
};

/// An alarm of an event handler that fires once, at a constant time.
struct ConstantAlarm {
  std::string time;
  /// That it is set, and can still fire.
  ir::Expr isPending;
};

/// The surroundings of an activity.
struct Context {
  ir::Id thread = ir::none;
  ir::Id element = ir::none;
  /// What faults go to.
  Catcher* catcher = nullptr;
  /// Holds while the activity is being terminated.
  ir::Expr stop = ir::Expr::boolean(false);
  /// Holds while it must let event handlers be installed.
  ir::Expr pause = ir::Expr::boolean(false);
  Region* region = nullptr;
  /// Collects the locations of the isolated scope that this thread is in.
  std::vector<ir::Expr>* isolated = nullptr;
  /// Where scopes install their compensation handlers; null where nothing could call them.
  Ledger* ledger = nullptr;
  /// In a handler: what `compensate` undoes, and whose fault `rethrow` throws.
  Ledger* compensated = nullptr;
  const Catcher* caught = nullptr;
  /// Those of the scopes around the activity, which were set before it began.
  std::vector<ConstantAlarm> alarms;

  /// The thread runs a handler that termination waits for, or that nothing can terminate.
  bool isShielded = false;
  /// The thread moves while the threads that it has forked do.
  bool isSupervising = false;
  bool inIsolation = false;
  bool inLoop = false;
  /// Whether a loop lies between `ledger`'s scope and here.
  bool repeatsInScope = false;
  bool inHandler = false;
  bool exitsOnStandardFault = false;

  ir::Expr isCalm() const { return !stop && !pause; }
};

/// Where steps start from.
struct Site {
  Context context;
  ir::Origin origin;
  std::string label;
  Point from;
  /// What the steps wait for. Their own guards only tell cases apart.
  ir::Expr awaited;

  Site at(ir::Id location) const { return {context, origin, label, {location}}; }
  Site awaiting(const ir::Expr& condition) const { return {context, origin, label, from, awaited && condition}; }
  Site within(const Context& other) const { return {other, origin, label, from, awaited}; }
  /// For steps that go on while the activity is being terminated.
  Site shielded() const {
    Site site = *this;
    site.context.stop = site.context.pause = ir::Expr::boolean(false);
    site.context.region = nullptr;
    site.context.isShielded = true;
    return site;
  }
};

} // namespace lowerc::bpel
