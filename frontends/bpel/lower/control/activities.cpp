// Lowers activities by the translation of the MCWS paper, extended with data and faults: an activity is a piece of its
// thread's automaton between two locations, and each branch of a flow is a thread of its own.
#include "frontends/bpel/lower/control/compensation.h"
#include "frontends/bpel/lower/control/groups.h"
#include "frontends/bpel/lower/control/lowering.h"
#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/bpel/lower/data/variable_access.h"

namespace lowerc::bpel {

using namespace ir;
using Kind = Activity::Kind;

namespace {

class ActivityLowering {
public:
  ActivityLowering(Lowering& lowering, const Activity& activity)
      : lowering_(lowering), round_(lowering.round), variables_(lowering.instance.variables),
        schemas_(lowering.instance.schemas), threads_(lowering.threads), faults_(lowering.faults),
        links_(lowering.links), activity_(activity) {}

  Initialised run(Site site, const Initialised& before, const Point& to, const ScopeUse& use) {
    Initialised running = before;
    if (!activity_.targets.empty()) {
      const Point run{threads_.addLocation(site.context, site.label)};
      running = links_.join(site, activity_, before, run, to);
      site = site.at(run.location);
    }
    noteStart(site);
    // Each way out of the last activity repeats the events of all that end with it, so a long list gets its own step.
    constexpr std::size_t mostRepeated = 8;
    const bool hasLastStep = !activity_.sources.empty() || to.events.size() >= mostRepeated;
    Point end = hasLastStep ? Point{threads_.addLocation(site, "completed")} : to;
    end.events.insert(end.events.begin(), event("completed", {site.label}));
    const bool isExtended = !activity_.extensions.empty() && activity_.kind != Kind::Extension;
    const Point own = isExtended ? Point{threads_.addLocation(site, "extended")} : end;
    const Initialised after = perform(site, running, own, use);
    if (isExtended) {
      extensions(site.at(own.location), after, end);
    }
    if (!activity_.sources.empty()) {
      links_.evaluate(site.at(end.location), activity_, after, to);
    } else if (hasLastStep) {
      threads_.step(site.at(end.location), "ends", round_.begin(), {}, event("end", {site.label}), to);
    }
    return activity_.targets.empty() || !activity_.suppressesJoinFailure ? after : before;
  }

private:
  void noteStart(Site& site) {
    const Id owner = round_.model().objects[site.context.thread].owner;
    if (Location& location = round_.model().classes[owner].locations[site.from.location]; !location.final) {
      location.element = site.origin.element;
    }
    site.from.events.push_back(event("started", {site.label}));
    if (!site.context.inHandler && !activity_.isImplied) {
      lowering_.starts[site.origin.element].push_back(threads_.isReady(site));
    }
  }

  Initialised perform(const Site& site, const Initialised& before, const Point& to, const ScopeUse& use) {
    switch (activity_.kind) {
    case Kind::Receive:
      return activity_.alarm.time ? timedReceive(site, before, to)
                                  : lowering_.messaging.receive(site, activity_.exchange, before, to);
    case Kind::Reply:
      return lowering_.messaging.reply(site, activity_, before, to);
    case Kind::Invoke:
    case Kind::Scope:
      return activity_.isScope() ? lowerScope(lowering_, activity_, site, before, to, use)
                                 : lowering_.messaging.invoke(site, activity_, before, to);
    case Kind::Assign:
    case Kind::Validate:
    case Kind::Empty:
      return atomic(site, before, to);
    case Kind::Sequence:
      return sequence(site, before, to);
    case Kind::If:
      return conditional(site, before, to);
    case Kind::Pick:
      return pick(site, before, to);
    case Kind::While:
    case Kind::RepeatUntil:
      return loop(site, before, to);
    case Kind::ForEach:
      return lowerForEach(lowering_, activity_, orEmpty(activity_.forEach), site, before, to);
    case Kind::Flow:
      return flow(site, before, to);
    case Kind::Extension:
      return extensionActivity(site, before, to);
    case Kind::Signal:
      lowering_.signals.send(site, activity_, to);
      break;
    case Kind::ReceiveSignal:
      lowering_.signals.receive(site, activity_, to);
      break;
    case Kind::Exit:
      threads_.exit(site, "", round_.begin(), {});
      break;
    case Kind::Throw:
      raise(site, before);
      break;
    case Kind::Rethrow:
      faults_.forward(site, round_.begin(), {}, site.context.caught->field.value_or(Expr()),
                      site.context.caught->arriving);
      break;
    case Kind::Compensate:
      compensate(lowering_, site, activity_.target, to);
      break;
    case Kind::Wait:
      wait(site, before, to);
      break;
    }
    return before;
  }

  Initialised atomic(const Site& site, const Initialised& before, const Point& to) {
    Transaction transaction = round_.begin(before);
    for (const Copy& copy : activity_.copies) {
      performCopy(copy, transaction, variables_);
      if (!variables_.engine->undoesFailedAssign) {
        transaction.commit();
      }
    }
    for (const Variable* variable : activity_.validated) {
      if (activity_.kind == Kind::Validate) {
        requireWhole(variables_[variable], transaction, variables_, activity_.place);
      }
      Contents(transaction, schemas_, activity_.place).validate(variables_[variable], activity_.place);
    }
    faults_.attempt(site, "", transaction, event(activity_.word, {site.label}), to);
    for (const Copy& copy : activity_.copies) {
      if (copy.extension) {
        extensionFaults(site, *copy.extension, round_.begin(before));
      }
    }
    return transaction.initialised();
  }

  void extensionFaults(const Site& site, const Extension& extension, Transaction transaction) {
    transaction.approximate(extension.whyApproximate(), extension.place);
    for (const xml::QName& name : extension.faults) {
      faults_.raise(site, transaction, {}, {name, "from " + inQuotes(extension.name) + ", which is not understood"});
    }
  }

  Initialised extensions(const Site& site, const Initialised& before, const Point& to) {
    Transaction transaction = round_.begin(before);
    if (activity_.kind == Kind::Extension) {
      for (const Copy& copy : activity_.copies) {
        performCopy(copy, transaction, variables_);
      }
    }
    for (const Extension& extension : activity_.extensions) {
      performExtension(extension, transaction, variables_);
      if (extension.runsUnseen) {
        const std::string why = "the subprocess that " + inQuotes(site.label) +
                                " calls is missing, or recurses too deeply, so it may do anything";
        threads_.bound(site, {}, {why});
        transaction.approximate(why, extension.place);
      }
    }
    for (const Extension& extension : activity_.extensions) {
      // The fault may come before the writes, or after them.
      extensionFaults(site, extension, round_.begin(before));
      if (!transaction.writes().empty()) {
        extensionFaults(site, extension, transaction);
      }
    }
    faults_.attempt(site, "", transaction, event("extension", {site.label}), to);
    return transaction.initialised();
  }

  Initialised extensionActivity(const Site& site, const Initialised& before, const Point& to) {
    if (activity_.children.empty()) {
      return extensions(site, before, to);
    }
    const Site choosing = site.at(threads_.addLocation(site, "choosing"));
    extensions(site, before, choosing.from);
    Transaction transaction = round_.begin();
    transaction.approximate(inQuotes(activity_.name) +
                                " is not understood; it may run its activities any number of times",
                            activity_.place);
    Context inside = site.context;
    inside.inLoop = inside.repeatsInScope = true;
    for (const std::unique_ptr<Activity>& child : activity_.children) {
      const Site start = site.within(inside).at(threads_.startOf(*child, inside).location);
      threads_.step(choosing, "runs " + child->name, transaction, {}, event("extension", {site.label}), start.from);
      lower(lowering_, *child, start, before, choosing.from);
    }
    threads_.step(choosing, "ends", transaction, {}, event("extension", {site.label}), to);
    return before;
  }

  Initialised timedReceive(const Site& site, const Initialised& before, const Point& to) {
    Messaging& messaging = lowering_.messaging;
    const Exchange& exchange = activity_.exchange;
    Transaction start = round_.begin(before);
    const Timer timer = setTimeout(lowering_, activity_.alarm, site, start);
    const Site waiting = messaging.listen(site, {&exchange}, start);
    const Channel& channel = lowering_.partners.channel(exchange);
    Transaction expiring = messaging.closing({&exchange}, round_.begin(before));
    expiring.emit(timer.due);
    faults_.raise(waiting.awaiting(timer.isSet && !messaging.hasMessage(channel, exchange) &&
                                   timer.isNextAmong(site.context.alarms)),
                  expiring, {},
                  {{oracleNamespace, "timeout"},
                   "from the engine, since " + exchange.operation->name + " does not come in time"});
    return messaging.take(waiting, channel, exchange, messaging.closing({&exchange}, round_.begin(before)), to);
  }

  void raise(const Site& site, const Initialised& before) {
    Transaction transaction = round_.begin(before);
    if (activity_.replayed != nullptr) {
      faults_.replay(site, transaction, {}, *activity_.replayed);
      return;
    }
    Store* data = activity_.faultVariable != nullptr ? &variables_[activity_.faultVariable] : nullptr;
    if (data != nullptr) {
      requireWhole(*data, transaction, variables_, activity_.place);
    }
    threads_.noteAccesses(site, transaction);
    faults_.raise(site, transaction, transaction.succeeds(), {activity_.faultName, "thrown on purpose", data});
    faults_.failures(site, transaction);
  }

  void wait(const Site& site, const Initialised& before, const Point& to) {
    Transaction setting = round_.begin(before);
    Transaction firing = round_.begin();
    const Timer timer = setAlarm(lowering_, activity_.alarm, site.label, setting);
    firing.emit(timer.due);
    const Site waiting = site.at(threads_.addLocation(site, "waiting"));
    faults_.attempt(site, "waits", setting, event("await", {site.label}), waiting.from);
    threads_.step(waiting.awaiting(timer.isNextAmong(site.context.alarms)), "", firing, {}, event("wait", {site.label}),
                  to);
  }

  Initialised sequence(const Site& site, Initialised initialised, const Point& to) {
    Site from = site;
    for (std::size_t index = 0; index < activity_.children.size(); ++index) {
      const bool isLast = index + 1 == activity_.children.size();
      const Point next = isLast ? to : threads_.startOf(*activity_.children[index + 1], site.context);
      initialised = lower(lowering_, *activity_.children[index], from, initialised, next);
      from = site.at(next.location);
    }
    return initialised;
  }

  Initialised conditional(const Site& site, const Initialised& before, const Point& to) {
    Meet after;
    Initialised initialised = before;
    Site deciding = site;
    // Each condition has a step of its own, which keeps a long chain of cases linear in size.
    for (const Branch& branch : activity_.branches) {
      const Site own = branch.kind == "if" ? deciding : siteOf(lowering_, branch, deciding);
      Transaction transaction = round_.begin(initialised);
      const Expr condition = branch.condition ? evaluateCondition(*branch.condition, transaction, variables_) : Expr();
      initialised = transaction.initialised();
      const Point body = threads_.startOf(*branch.body, own.context);
      threads_.step(own, branch.condition ? "is true" : "else", links_.choosing(&branch, activity_, transaction),
                    condition, event("branch", {site.label, branch.kind == "if" ? "then" : branch.kind}), body);
      faults_.failures(own, transaction);
      if (&branch == &activity_.branches.back()) {
        threads_.step(own, "is false", links_.choosing(nullptr, activity_, transaction), !condition,
                      event("branch", {site.label, "none"}), to);
        if (branch.condition) {
          after.add(initialised);
        }
      } else {
        deciding = site.at(threads_.addLocation(site, "otherwise"));
        threads_.step(own, "is false", transaction, !condition, event("branch", {site.label, "next"}), deciding.from);
      }
      after.add(lower(lowering_, *branch.body, own.at(body.location), initialised, to));
    }
    return after.result();
  }

  Initialised pick(const Site& site, const Initialised& before, const Point& to) {
    Messaging& messaging = lowering_.messaging;
    Transaction start = round_.begin(before);
    std::vector<const Exchange*> exchanges;
    std::map<const Branch*, Timer> timers;
    std::vector<ConstantAlarm> alarms = site.context.alarms;
    for (const Branch& branch : activity_.branches) {
      if (branch.exchange.operation != nullptr) {
        exchanges.push_back(&branch.exchange);
        continue;
      }
      const Timer& timer = timers[&branch] = setAlarm(lowering_, branch.alarm, site.label, start);
      if (timer.time) {
        alarms.push_back({*timer.time, Expr()});
      }
    }
    const Site waiting = messaging.listen(site, exchanges, start);
    const Transaction leaving = messaging.closing(exchanges, round_.begin(before));
    std::vector<const Channel*> channels;
    std::vector<Expr> arrivals;
    for (const Exchange* exchange : exchanges) {
      channels.push_back(&lowering_.partners.channel(*exchange));
      arrivals.push_back(messaging.hasMessage(*channels.back(), *exchange));
    }
    Meet after;
    for (std::size_t index = 0; index < activity_.branches.size(); ++index) {
      const Branch& branch = activity_.branches[index];
      const Site own = siteOf(lowering_, branch, waiting);
      const Point body = threads_.startOf(*branch.body, own.context);
      Transaction transaction = links_.choosing(&branch, activity_, leaving);
      Initialised initialised = before;
      if (index < channels.size()) {
        initialised = messaging.take(own, *channels[index], branch.exchange, transaction, body);
      } else {
        const Timer& timer = timers.at(&branch);
        transaction.emit(timer.due);
        threads_.step(own.awaiting(!anyOf(arrivals) && timer.isNextAmong(alarms)), "times out", transaction, {},
                      event("alarm", {site.label}), body);
      }
      after.add(lower(lowering_, *branch.body, own.at(body.location), initialised, to));
    }
    return after.result();
  }

  Initialised loop(const Site& site, const Initialised& before, const Point& to) {
    const Branch& branch = activity_.branches.front();
    const bool testsFirst = activity_.kind == Kind::While;
    const Site testing = site.at(threads_.addLocation(site, "testing"));
    Site body = site.at(threads_.startOf(*branch.body, site.context).location);
    body.context.inLoop = body.context.repeatsInScope = true;
    threads_.step(site, "begins", round_.begin(), {}, event(activity_.word, {site.label}),
                  testsFirst ? testing.from : body.from);
    const Initialised afterBody = lower(lowering_, *branch.body, body, before, testing.from);
    Transaction transaction = round_.begin(testsFirst ? before : afterBody);
    const Expr condition = branch.condition ? evaluateCondition(*branch.condition, transaction, variables_) : Expr();
    threads_.step(testing, "repeats", transaction, testsFirst ? condition : !condition,
                  event("loop", {site.label, "again"}), body.from);
    threads_.step(testing, "ends", transaction, testsFirst ? !condition : condition,
                  event("loop", {site.label, "done"}), to);
    faults_.failures(testing, transaction);
    return transaction.initialised();
  }

  Initialised flow(const Site& site, const Initialised& before, const Point& to) {
    Transaction start = round_.begin();
    links_.declare(activity_, site.context, start);
    Group group(round_, threads_, faults_, site);
    const Site running = group.addWaiting("running");
    std::vector<Site> branches;
    std::vector<Move> forks;
    std::vector<Move> joins;
    for (const std::unique_ptr<Activity>& child : activity_.children) {
      const Context context = group.addThread("branch " + child->name, child->place);
      branches.push_back(site.within(context).at(threads_.startOf(*child, context).location));
      forks.push_back(threads_.move(context.thread, Threads::idle, branches.back().from.location));
      joins.push_back(threads_.move(context.thread, threads_.addLocation(context, "done"), Threads::idle));
    }
    threads_.step(site, "forks", start, {}, event("flow", {site.label}), running.from, forks);
    Initialised after = before;
    for (std::size_t index = 0; index < branches.size(); ++index) {
      after |= lower(lowering_, *activity_.children[index], branches[index], before, {joins[index].from});
    }
    threads_.step(running, "completes", round_.begin(), {}, event("endflow", {site.label}), to, joins);
    group.close();
    links_.close(activity_, round_.at(site.context.thread, running.from.location));
    return after;
  }

  Lowering& lowering_;
  Round& round_;
  const Variables& variables_;
  xml::Schemas& schemas_;
  Threads& threads_;
  Faults& faults_;
  Links& links_;
  const Activity& activity_;
};

} // namespace

Initialised lower(Lowering& lowering, const Activity& activity, const Site& from, const Initialised& before,
                  const Point& to, const ScopeUse& use) {
  Site site = from;
  site.origin = lowering.round.outline.of(activity, from.context.element);
  site.context.element = site.origin.element;
  site.label = lowering.round.outline.label(site.origin);
  return locatedAt(activity.place, [&] { return ActivityLowering(lowering, activity).run(site, before, to, use); });
}

} // namespace lowerc::bpel
