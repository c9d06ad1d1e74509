#pragma once

#include "frontends/bpel/lower/control/faults.h"
#include "frontends/bpel/lower/control/isolation.h"

namespace lowerc::bpel {

/// Links, their conditions, and dead-path elimination. A link is unset, true, false, or dead if its source was skipped.
class Links {
public:
  Links(Instance& instance, Threads& threads, Faults& faults, Isolation& isolation)
      : instance_(instance), round_(instance.round), threads_(threads), faults_(faults), isolation_(isolation) {}

  /// Declares a flow's links. In a loop, `start` unsets them.
  void declare(const Activity& flow, const Context& context, Transaction& start);
  /// Ends the flow, which `isRunning` while its branches are.
  void close(const Activity& flow, const ir::Expr& isRunning);
  /// That the status of each link is known.
  ir::Expr areSettled(const std::vector<const Link*>& links) const;
  /// Waits for the incoming links, then goes to `run` or else skips to `skipped` or faults.
  /// Returns what is initialised where the activity runs.
  Initialised join(const Site& site, const Activity& activity, Initialised before, const Point& run,
                   const Point& skipped);
  /// Evaluates the outgoing links of an activity that has completed.
  void evaluate(const Site& site, const Activity& activity, const Initialised& before, const Point& to);
  /// Marks as dead the links that leave an activity which will not run.
  void kill(const Activity& activity, Transaction& transaction) const;
  /// The same for one that may have run in part.
  void killUnset(const Activity& activity, Transaction& transaction) const;
  /// `transaction`, with the links out of every branch or handler but `taken` dead.
  Transaction choosing(const Branch* taken, const Activity& activity, Transaction transaction) const;

private:
  /// A condition that faults makes its link false, and the fault is raised once all links are set.
  void evaluateAll(const Site& site, const Activity& activity, Transaction& transaction, const Point& to);
  /// A link that can be marked as dead before those on which its source has a control dependency are set.
  struct Delay {
    const Link* link;
    std::vector<const Link*> awaited;
    ir::Id predicate;
  };

  void declareDelay(const Link& link);

  Instance& instance_;
  Round& round_;
  Threads& threads_;
  Faults& faults_;
  Isolation& isolation_;
  /// What is initialised whenever a link is true.
  std::map<const Link*, Initialised> initialisedAt_;
  /// That a link is dead, but may not be seen so yet.
  std::map<const Link*, ir::Expr> isDelayed_;
  /// By the outermost flow that their links belong to.
  std::map<const Activity*, std::vector<Delay>> delays_;
  std::map<const Activity*, ir::Expr> isRunning_;
};

// The control dependencies that links make.

/// The links that must be set before the target of this one may see it dead, and that can still be unset when its
/// source is known to be skipped.
std::vector<const Link*> linksAwaitedIfDead(const Link& link);

/// Whether a link leaves the scope from within, so that what depends on part of it can complete before it does.
bool canBeOvertaken(const Activity& scope);
/// The scopes from within which a path of links leads to this one, or into it.
std::set<const Activity*> overtakenScopes(const Activity& scope);

} // namespace lowerc::bpel
