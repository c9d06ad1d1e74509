#pragma once

#include "frontends/bpel/round.h"

#include <deque>
#include <map>
#include <vector>

namespace lowerc::bpel {

/// A location of a thread, with the events of the steps that leave it, if it is a start, or reach it, if an end.
struct Point {
  ir::Id location = ir::none;
  std::vector<ir::Event> events;
};

/// Where a thread goes on after a fault or an exit.
struct Landing {
  ir::Id thread;
  ir::Id location;
  const Branch* handler = nullptr;
  /// What another thread sets the process's `raised` to, to get there.
  std::optional<ir::Expr> signal;
};

/// A scope whose fault handlers are in force.
struct ScopeFrame {
  ScopeFrame* outer;
  std::deque<Landing> handlers;
};

/// A flow that is running.
struct FlowFrame {
  FlowFrame* outer;
  ir::Id thread;
  ir::Id running;
  std::size_t firstBranch;
  std::size_t firstRelease;
  /// The landings on `thread` that faults within the flow lead to.
  std::vector<const Landing*> escapes;
};

/// The surroundings of an activity.
struct Context {
  ir::Id thread = ir::none;
  ir::Id element = ir::none;
  ScopeFrame* scope = nullptr;
  FlowFrame* flow = nullptr;
  bool inLoop = false;
  bool inHandler = false;
  bool exitsOnStandardFault = false;
};

/// Where steps start from.
struct Site {
  Context context;
  ir::Origin origin;
  std::string label;
  Point from;

  Site at(ir::Id location) const { return {context, origin, label, {location}}; }
};

struct Fault {
  xml::QName name;
  Store* data = nullptr;
  std::string detail;
};

/// Makes the process's threads and rules, and takes faults to their handlers.
///
/// A fault in a branch of a flow takes two steps, which keeps the rules linear in the flow's width. The first sets
/// `raised`, which halts all branches; the second, one rule for the whole flow, ends them.
class Control {
public:
  /// Who may be about to read or write a variable or part: for each thread, the conditions.
  struct Accesses {
    std::map<ir::Id, std::vector<ir::Expr>> any;
    std::map<ir::Id, std::vector<ir::Expr>> writing;
  };

  explicit Control(Round& round) : round_(round) {}

  /// Adds the locations at which the instance has ended.
  void addEndings();
  ir::Id doneLocation() const { return done_; }
  ir::Expr hasEnded() const;

  /// A step to `to`, if `guard` holds and the transaction succeeds.
  void step(const Site& site, const std::string& verb, const Transaction& transaction, const ir::Expr& guard,
            const ir::Event& happening, const Point& to, std::vector<ir::Move> others = {});
  /// A step for each way in which the transaction fails.
  void failures(const Site& site, const Transaction& transaction, const ir::Expr& guard = {});
  void raise(const Site& site, Transaction transaction, const ir::Expr& guard, const Fault& fault);
  void exit(const Site& site);
  /// Notes what the transaction reads and writes, to find races. `step` does so itself.
  void noteAccesses(const Site& site, const Transaction& transaction);

  /// A thread for a branch of a flow. Its first location is where it idles.
  ir::Id addBranch(const std::string& name, const ir::Origin& origin);
  /// Notes that ending the current flow must give `channel` this value if `when` holds.
  void releaseOnAbort(const ir::Expr& channel, const ir::Expr& value, const ir::Expr& when);
  FlowFrame openFlow(const Context& context, ir::Id running) const;
  void closeFlow(const FlowFrame& flow, const Site& site);

  /// Halts branches while a fault is on its way, and lets the process observe its threads.
  void finish();
  /// That no fault is on its way.
  ir::Expr isCalm() const;
  const std::map<unsigned, Accesses>& accesses() const { return accesses_; }

private:
  struct Release {
    ir::Expr channel;
    ir::Expr value;
    ir::Expr when;
  };

  void addRule(const Site& site, const std::string& verb, const Transaction& transaction, ir::Rule rule, ir::Id to);
  void leave(const Site& site, const std::string& verb, Transaction transaction, ir::Rule rule, Landing& landing);
  ir::Expr signalOf(Landing& landing);

  Round& round_;
  ir::Id done_ = ir::none;
  Landing exited_{};
  Landing faulted_{};
  std::optional<ir::Expr> raised_;
  std::vector<ir::Id> branches_;
  std::map<ir::Id, ir::Id> stopped_;
  std::vector<Release> releases_;
  /// The rules of branch threads, apart from those that end flows.
  std::vector<std::size_t> haltable_;
  std::map<unsigned, Accesses> accesses_;
};

} // namespace lowerc::bpel
