// The activities that call the compensation handlers in a ledger.
#include "frontends/bpel/lower/control/compensation.h"
#include "frontends/bpel/lower/control/links.h"
#include "ir/core/ranges.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

Fault repeatedCompensation() {
  return Fault::standard("repeatedCompensation", "a scope has been compensated already");
}

void pop(const Compensable& child, Transaction& transaction) {
  for (std::size_t index = 0; index < child.live.size(); ++index) {
    transaction.write(child.live[index], child.runs.front()[index + 1]);
  }
  for (std::size_t run = 0; run < child.runs.size(); ++run) {
    for (std::size_t index = 0; index < child.runs[run].size(); ++index) {
      const Expr& field = child.runs[run][index];
      transaction.write(field, run + 1 < child.runs.size() ? child.runs[run + 1][index] : blankOf(field));
    }
  }
}

/// One `compensate` or `compensateScope`, or a default handler's.
class Compensation {
public:
  Compensation(Lowering& lowering, const Site& choosing, const std::string& target)
      : round_(lowering.round), threads_(lowering.threads), faults_(lowering.faults), choosing_(choosing),
        ledger_(*choosing.context.compensated), takesAll_(target.empty()) {
    for (const Compensable& child : ledger_.children) {
      if (takesAll_ || child.scope->name == target) {
        group_.push_back(&child);
      }
    }
    // Section 12.4.4.1, which BPEL4WS 1.1 lacks.
    if (!lowering.instance.process.dialect.isBpel4ws()) {
      listInstalled();
    }
  }

  /// That it would begin with a handler that has been called, where that is a fault.
  Expr isRepeated() const {
    const std::vector<Expr> called =
        mapToVector(group_, [&](const Compensable* child) { return child->wasCalled.value_or(Expr::boolean(false)); });
    return takesAll_ ? ledger_.wasCountedDown.value_or(Expr::boolean(false)) : anyOf(called);
  }

  /// Adds the steps that call the handlers. Returns that none is left.
  Expr run() {
    if (!choosing_.context.stop.isFalse()) {
      round_.pieces.measureAtLeast(ledger_.terminationKey(), 1);
      for (const Expr& field : installed_) {
        threads_.releaseAt(choosing_, field);
      }
    }
    return takesAll_ ? callAll() : callNamed();
  }

private:
  void listInstalled() {
    if (takesAll_) {
      installed_.push_back(ledger_.count);
    }
    for (const Compensable* child : group_) {
      for (const std::vector<Expr>& fields : child->runs) {
        installed_.push_back(fields.front());
      }
    }
  }

  /// For each handler: that it runs now, since the `latest` has to wait for a scope that depends on it
  /// (section 12.5.2).
  std::vector<Expr> outOfTurn(const std::vector<Expr>& latest) const {
    std::vector<Expr> holdsUp(group_.size(), Expr::boolean(false));
    std::vector<Expr> isHeldUp = holdsUp;
    if (llvm::none_of(group_, [](const Compensable* child) { return child->beganAfter; })) {
      return holdsUp;
    }
    Expr latestIsHeldUp = Expr::boolean(false);
    for (std::size_t later = 0; later < group_.size(); ++later) {
      const std::set<const Activity*> overtaken = overtakenScopes(*group_[later]->scope);
      for (std::size_t earlier = 0; earlier < group_.size(); ++earlier) {
        const Compensable& other = *group_[earlier];
        if (other.beganAfter && overtaken.contains(other.scope)) {
          const Expr areInstalled = !isBlank(other.stamp()) && !atMost(group_[later]->stamp(), *other.beganAfter);
          holdsUp[later] = holdsUp[later] || areInstalled;
          isHeldUp[earlier] = isHeldUp[earlier] || areInstalled;
          latestIsHeldUp = latestIsHeldUp || (latest[earlier] && areInstalled);
        }
      }
    }
    return mapToVector(idsOf(group_), [&](Id index) { return latestIsHeldUp && holdsUp[index] && !isHeldUp[index]; });
  }

  /// Counts the stamps down, past those that `compensateScope` has used up.
  Expr callAll() {
    const Site due = choosing_.awaiting(!isBlank(ledger_.count));
    Transaction counting = round_.writing(ledger_.count, plus(ledger_.count, -1));
    if (ledger_.wasCountedDown) {
      counting.write(*ledger_.wasCountedDown, Expr());
    }
    const std::vector<Expr> latest =
        mapToVector(group_, [&](const Compensable* child) { return equal(child->stamp(), ledger_.count); });
    const std::vector<Expr> early = outOfTurn(latest);
    const Expr isInTurn = !anyOf(early);
    for (std::size_t index = 0; index < group_.size(); ++index) {
      Transaction transaction = counting;
      transaction.write(ledger_.count, ifThenElse(early[index], ledger_.count, counting.read(ledger_.count)));
      const Expr waits = group_[index]->beganAfter ? !isInTurn : Expr::boolean(false);
      call(due.awaiting((latest[index] && !waits) || early[index]), *group_[index], transaction);
    }
    const Site passing = due.awaiting(!anyOf(latest));
    if (ledger_.wasCountedDown) {
      faults_.raise(passing, round_.begin(), {}, repeatedCompensation());
    } else {
      threads_.step(passing, "passes what is undone", counting, {}, event("compensate", {choosing_.label}),
                    choosing_.from);
    }
    return isBlank(ledger_.count);
  }

  /// A scope has several entries where it runs beside itself.
  Expr callNamed() {
    std::vector<Expr> undone;
    for (const Compensable* child : group_) {
      std::vector<Expr> isLatest = {!isBlank(child->stamp())};
      for (const Compensable* other : group_) {
        isLatest.push_back(atMost(other->stamp(), child->stamp()));
      }
      call(choosing_.awaiting(allOf(isLatest)), *child, round_.begin());
      undone.push_back(isBlank(child->stamp()));
    }
    return allOf(undone);
  }

  void call(const Site& calling, const Compensable& child, Transaction transaction) {
    const std::string& name = child.scope->name;
    const Site waiting = choosing_.shielded().at(threads_.addLocation(choosing_.shielded(), "undoing " + name));
    pop(child, transaction);
    if (child.wasCalled) {
      transaction.write(*child.wasCalled, Expr());
    }
    threads_.step(calling.awaiting(child.canStart), "undoes " + name, transaction, {}, event("undo", {name}),
                  waiting.from, {threads_.move(child.thread, Threads::idle, child.start)});
    const Expr isTerminated = child.isTerminated.value_or(Expr::boolean(false));
    threads_.step(waiting.awaiting(!isTerminated), "has undone " + name, round_.begin(), {}, event("undone", {name}),
                  choosing_.from, {threads_.move(child.thread, child.done, Threads::idle)});
    if (Catcher& catcher = *child.catcher; !catcher.arriving.empty()) {
      Transaction resetting = givingUp(child, round_.begin());
      resetting.write(faults_.fieldOf(catcher), Expr::number(0));
      faults_.forward(waiting, resetting, {}, faults_.fieldOf(catcher), catcher.arriving,
                      {threads_.move(child.thread, faults_.landingOf(catcher).from.location, Threads::idle)});
    }
    if (child.isTerminated && !choosing_.context.stop.isFalse()) {
      terminate(waiting, child, *child.isTerminated);
    }
  }

  /// Passes termination on to the handler, and waits for the handlers within that to finish.
  void terminate(const Site& waiting, const Compensable& child, const Expr& isTerminated) {
    const Transaction signalling = round_.writing(isTerminated, Expr());
    threads_.step(waiting.awaiting(choosing_.context.stop && !isTerminated), "terminates its handler", signalling, {},
                  event("terminate", {child.scope->name}), waiting.from);
    threads_.step(waiting.awaiting(isTerminated && threads_.areQuiet({child.thread})), "is terminated",
                  givingUp(child, threads_.releasing({child.thread})), {}, event("terminate", {choosing_.label}),
                  {threads_.terminated(choosing_.context)}, {threads_.move(child.thread, none, Threads::idle)});
  }

  /// `transaction`, with the handlers that are yet to run uninstalled.
  Transaction givingUp(const Compensable& child, Transaction transaction) const {
    transaction.reset(installed_);
    if (child.isTerminated) {
      transaction.write(*child.isTerminated, Expr::boolean(false));
    }
    return transaction;
  }

  Round& round_;
  Threads& threads_;
  Faults& faults_;
  const Site& choosing_;
  const Ledger& ledger_;
  bool takesAll_;
  std::vector<const Compensable*> group_;
  /// The fields that a fault or termination resets.
  std::vector<Expr> installed_;
};

} // namespace

void compensate(Lowering& lowering, const Site& site, const std::string& target, const Point& to) {
  Threads& threads = lowering.threads;
  const Event starting = event("compensate", {site.label});
  if (site.context.compensated == nullptr) {
    threads.step(site, "compensates nothing", lowering.round.begin(), {}, starting, to);
    return;
  }
  const Site choosing = site.at(threads.addLocation(site, "choosing"));
  Compensation compensation(lowering, choosing, target);
  const Expr isRepeated = compensation.isRepeated();
  threads.step(site, "compensates", lowering.round.begin(), !isRepeated, starting, choosing.from);
  lowering.faults.raise(site, lowering.round.begin(), isRepeated, repeatedCompensation());
  const Expr isDone = compensation.run();
  threads.step(choosing.awaiting(isDone), "has compensated", lowering.round.begin(), {},
               event("compensated", {site.label}), to);
}

} // namespace lowerc::bpel
