#pragma once

#include "frontends/bpel/lower/control/round.h"
#include "frontends/bpel/lower/control/site.h"

#include <map>
#include <vector>

namespace lowerc::bpel {

/// That a step is about to read or write a variable or part.
struct Access {
  ir::Id thread;
  ir::Expr isReady;
  bool writes;
  ir::Origin origin;
  /// Why the step need not really make it.
  std::string whyApproximate;
};

/// Makes an instance's threads, with their locations and rules.
class Threads {
public:
  struct Thread {
    /// Where it has something to finish before it can be put back to idle.
    std::vector<ir::Id> busy;
    /// For its other locations.
    std::vector<Release> releases;
    ir::Id stopped = ir::none;
  };
  /// Where a thread other than the main one is until it is forked.
  static constexpr ir::Id idle = 0;

  explicit Threads(Instance& instance);

  ir::Id startLocation() const { return start_; }
  ir::Id doneLocation() const { return done_; }
  ir::Id faultedLocation() const { return faulted_; }
  ir::Expr hasEnded() const;
  ir::Event ending() const { return event("ended", {instance_.name()}); }

  /// The surroundings of a new thread, which has the same variables and handlers in force.
  Context addThread(const std::string& name, const ir::Place& place, Context outer);
  ir::Id addLocation(const Context& context, const std::string& name);
  ir::Id addLocation(const Site& site, const std::string& suffix);
  /// A location for an activity to start from, named after the first thing that happens there.
  Point startOf(const Activity& activity, const Context& context);
  /// Where a thread goes once what it was doing has been terminated.
  ir::Id terminated(const Context& context);
  void releaseAt(const Site& waiting, const ir::Expr& field);
  /// That none of the threads has something to finish before it can be put back to idle.
  ir::Expr areQuiet(const std::vector<ir::Id>& threads) const;
  /// Releases what the threads hold where they are quiet.
  Transaction releasing(const std::vector<ir::Id>& threads) const;
  /// Lets termination lead from each location of the region to its handler. `site` is outside it.
  void close(const Region& region, const Site& site);

  /// A step to `to`, if `guard` holds and the transaction succeeds.
  void step(const Site& site, const std::string& verb, const Transaction& transaction, const ir::Expr& guard,
            const ir::Event& happening, const Point& to, std::vector<ir::Move> others = {});
  /// Completes `rule`, which has its guard, events and the moves of other threads.
  void addRule(const Site& site, const std::string& verb, const Transaction& transaction, ir::Rule rule, ir::Id to);
  /// Says that the model stops short of the process where `guard` holds, and the timers are `due`.
  void bound(const Site& site, const ir::Expr& guard, const ir::Bound& why, std::vector<ir::Event> due = {});
  /// Ends the instance at once.
  void exit(const Site& site, const std::string& verb, Transaction transaction, ir::Rule rule);
  ir::Move move(ir::Id thread, ir::Id from, ir::Id to) const { return {round_.model().objectExpr(thread), from, to}; }

  /// That the site's steps can be taken.
  ir::Expr isReady(const Site& site) const;
  /// Notes what the transaction reads and writes, to find races. `step` does so itself.
  void noteAccesses(const Site& site, const Transaction& transaction);
  /// By the piece's id.
  const std::map<unsigned, std::vector<Access>>& accesses() const { return accesses_; }
  ir::Expr isExiting() const { return exiting_.value_or(ir::Expr::boolean(false)); }
  /// In a composition: that the instance has a step, or has reached a bound.
  ir::Expr canMove() const { return ir::anyOf(ways_); }

  /// Halts the threads while the instance exits.
  void finish();
  /// Lets the process observe its threads, which must have all their fields.
  void observe();

private:
  Instance& instance_;
  Round& round_;
  ir::Id start_;
  ir::Id done_;
  ir::Id exited_;
  ir::Id faulted_;
  std::map<ir::Id, Thread> threads_;
  std::vector<ir::Expr> releasable_;
  std::optional<ir::Expr> exiting_;
  std::vector<std::size_t> rules_;
  std::vector<ir::Expr> ways_;
  std::map<unsigned, std::vector<Access>> accesses_;
};

/// Says in reports which bound a model has reached.
ir::Bound boundOf(const std::string& what, const std::string& name, int value);

} // namespace lowerc::bpel
