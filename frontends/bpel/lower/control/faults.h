#pragma once

#include "frontends/bpel/lower/control/threads.h"

#include <llvm/ADT/SparseBitVector.h>

#include <deque>

namespace lowerc::bpel {

struct Fault {
  xml::QName name;
  /// Begins with where it comes from.
  std::string explanation;
  Store* data = nullptr;
  /// The member of a substitution group that stands for the data's declared element, if any.
  xml::QName substitute;
  /// For Oracle's `replay`, which no handler takes: the scope that runs again.
  const Activity* replayed = nullptr;
  /// Whether it is only what a caller gets once its callee has ended.
  bool isRelayed = false;

  static Fault standard(const std::string& local, const std::string& detail) {
    return {{bpelNamespace, local}, "a standard fault" + (detail.empty() ? "" : ": " + detail)};
  }
};

/// The model keeps no message that has started a scope.
inline bool canBeReplayed(const Activity& scope) {
  return !scope.holdsStartActivity && scope.parent != nullptr && scope.exchange.operation == nullptr;
}

/// The places where faults are raised, by number.
using Raisings = llvm::SparseBitVector<>;

/// A scope or handler that faults do not simply pass through.
struct Catcher {
  /// Of the steps that deal with its faults. Its context's catcher is the next one out.
  Site site;
  /// Unique in the model.
  std::string key;
  /// It does nothing with a fault of its own thread, but for `resets`.
  bool isTransparent = false;
  /// Fields that get their defaults when a fault leaves it.
  std::vector<ir::Expr> resets;
  /// The surroundings of the activity whose faults it takes, while that is lowered.
  std::optional<Context> body;
  Raisings arriving;
  /// The number of the raising that it deals with, or 0.
  std::optional<ir::Expr> field;
  ir::Id landing = ir::none;
};

/// Takes faults to the catchers around them.
///
/// A raising puts its number in the nearest catcher's field, which halts the other threads in that scope until they
/// are terminated. Each catcher passes on all that it does not handle by one rule, so the IR is linear in the depth
/// of scopes, and the number still tells where a fault that leaves the process was raised.
class Faults {
public:
  /// Which of a catcher's raisings go where.
  struct Dispatch {
    std::map<const Branch*, Raisings> handled;
    Raisings exiting;
    Raisings rest;
  };

  Faults(Instance& instance, Threads& threads);

  /// What lies around the process.
  Catcher& outside() { return catchers_.front(); }
  Catcher& addCatcher(const Site& site, bool isTransparent = false);
  ir::Expr fieldOf(Catcher& catcher);
  /// The site at which the catcher's thread is with a fault.
  Site landingOf(Catcher& catcher);
  /// That another thread has raised a fault to the catcher.
  ir::Expr isSignalled(Catcher& catcher);

  void raise(const Site& site, Transaction transaction, const ir::Expr& guard, const Fault& fault);
  /// A step for each way in which the transaction fails.
  void failures(const Site& site, const Transaction& transaction, const ir::Expr& guard = {});
  /// A step that succeeds, and those that fail.
  void attempt(const Site& site, const std::string& verb, const Transaction& transaction, const ir::Event& happening,
               const Point& to);
  /// Raises again the fault whose number is in `field`, one of `raisings`.
  void forward(const Site& site, Transaction transaction, const ir::Expr& guard, const ir::Expr& field,
               const Raisings& raisings, std::vector<ir::Move> others = {});
  /// Passes on, from its landing, all that arrives at the catcher.
  void forwardAll(Catcher& catcher);

  Dispatch dispatch(const Catcher& catcher, const Activity& scope) const;
  /// That the catcher's fault is one of `some`.
  ir::Expr isAmong(Catcher& catcher, const Raisings& some);
  const Fault& faultOf(unsigned raising) const { return raisings_[raising - 1].fault; }
  /// What is initialised wherever one of them happens.
  Initialised initialisedAt(const Raisings& some) const;
  /// Makes a scope around the site run again.
  void replay(const Site& site, const Transaction& transaction, const ir::Expr& guard, const Activity& scope);
  /// Ends the instance for each of these faults, which `exitOnStandardFault` applies to.
  void exitOn(Catcher& catcher, const Raisings& some);

  /// Adds the steps by which faults leave the process.
  void finish();

private:
  /// For a fault whose data has one name, as far as any handler cares.
  void raiseOne(const Site& site, Transaction transaction, const ir::Expr& guard, const Fault& fault);
  struct Raising {
    Fault fault;
    ir::Origin origin;
    std::string label;
    Initialised initialised;
  };

  /// The catcher that a step from the site reaches, past those that are transparent to it.
  static Catcher& targetOf(const Site& site, Transaction& transaction);
  void deliver(const Site& site, const std::string& verb, Transaction transaction, ir::Rule rule, Catcher& target,
               const ir::Expr& number);
  /// Lets termination win over a fault that reaches a scope which is being terminated. Returns that it need not.
  ir::Expr dropLateFault(const Site& site, const std::string& verb, const Transaction& transaction, ir::Rule rule,
                         const Catcher& target);
  void noteLastFault(const Fault& fault, Transaction& transaction);
  void leaveProcess(const Site& site, const std::string& verb, Transaction transaction, ir::Rule rule,
                    const Fault& fault);
  /// The site that reports a raising from the catcher's landing.
  Site reporting(Catcher& catcher, unsigned raising);

  Instance& instance_;
  Round& round_;
  Threads& threads_;
  std::deque<Catcher> catchers_;
  std::vector<Raising> raisings_;
  ir::UniqueNames recordNames_;
  ir::Sort numberSort_;
};

} // namespace lowerc::bpel
