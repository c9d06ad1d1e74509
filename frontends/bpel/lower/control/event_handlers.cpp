// A scope with event handlers forks its activity, and then itself listens until that has completed. Each handler has
// as many threads as may run at once, of which an event starts the first that is idle.
#include "frontends/bpel/lower/control/groups.h"
#include "frontends/bpel/lower/control/lowering.h"
#include "frontends/bpel/lower/data/expressions.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

class EventHandlers {
public:
  EventHandlers(Lowering& lowering, const Activity& scope, const Site& site, const Initialised& before)
      : lowering_(lowering), round_(lowering.round), threads_(lowering.threads), scope_(scope), site_(site),
        before_(before), group_(round_, threads_, lowering.faults, site), enabling_(round_.begin(before)) {}

  Initialised run(const Point& to) {
    const Site starting = group_.addWaiting("starting");
    const std::vector<Expr> held = declareTriggers();
    listening_ = group_.addWaiting("listening", held);
    const Site draining = group_.addWaiting("draining");
    setAlarms();

    const Activity& activity = *scope_.children.front();
    Context context = group_.addThread("body " + site_.label, activity.place);
    context.alarms = constantAlarms_;
    const Expr isCreated = scope_.holdsStartActivity ? lowering_.instance.isCreated() : Expr();
    context.pause = context.pause || (round_.at(starting.context.thread, starting.from.location) && isCreated);
    const Point start = threads_.startOf(activity, context);
    const Id done = threads_.addLocation(context, "done");
    const Expr isDone = round_.at(context.thread, done);
    threads_.step(site_, "forks", round_.begin(), {}, event("fork", {site_.label}), starting.from,
                  {threads_.move(context.thread, Threads::idle, start.location)});
    Initialised after = lower(lowering_, activity, site_.within(context).at(start.location), before_, {done});

    for (const Branch& handler : scope_.branches) {
      if (alarms_.contains(&handler)) {
        onAlarm(handler);
      } else if (channels_.contains(&handler)) {
        onEvent(handler);
      }
    }
    lowering_.faults.attempt(starting.awaiting(isCreated || isDone), "listens", enabling_,
                             event("listen", {site_.label}), listening_.from);
    Transaction disabling = round_.begin();
    disabling.reset(held);
    threads_.step(listening_.awaiting(isDone && !anyOf(arrivals_)), "stops listening", disabling, {},
                  event("unlisten", {site_.label}), draining.from);
    threads_.step(draining.awaiting(allOf(areIdle_)), "joins", round_.begin(), {}, event("unfork", {site_.label}), to,
                  {threads_.move(context.thread, done, Threads::idle)});
    group_.close();
    return after;
  }

private:
  /// Returns the fields that say which events are awaited.
  std::vector<Expr> declareTriggers() {
    std::vector<Expr> fields;
    for (const Branch& handler : scope_.branches) {
      if (handler.role != Role::EventHandler) {
        continue;
      }
      if (handler.kind == "onAlarm") {
        fields.push_back(lowering_.instance.addField(site_.label + " alarm is set", Sort::boolean(), handler.place));
        alarms_[&handler] = fields.back();
      } else {
        channels_[&handler] = &lowering_.partners.channel(handler.body->exchange, handler.body.get());
        fields.push_back(channels_[&handler]->field);
      }
    }
    return fields;
  }

  /// These come first, since constant ones hold back the later timers in the scope.
  void setAlarms() {
    constantAlarms_ = site_.context.alarms;
    for (const Branch& handler : scope_.branches) {
      if (!alarms_.contains(&handler)) {
        continue;
      }
      const Timer& timer = timers_[&handler] = setAlarm(lowering_, handler.alarm, site_.label, enabling_);
      if (timer.time && !handler.alarm.interval) {
        constantAlarms_.push_back({*timer.time, alarms_.at(&handler) && !listening_.context.stop});
      }
    }
  }

  /// Calls `lowerCopy` with the idle site of each of the handler's threads. `isDue` says that an event has come.
  template <class LowerCopy>
  void replicate(const Branch& handler, bool repeats, const Expr& isDue, const std::vector<Event>& timers,
                 const LowerCopy& lowerCopy) {
    const int copies = repeats ? round_.options.bounds.handlers : 1;
    const Site own = siteOf(lowering_, handler, listening_);
    const Expr isListening = round_.at(listening_.context.thread, listening_.from.location);
    Expr areBusy;
    for (int copy = 0; copy < copies; ++copy) {
      Context context = group_.addThread(handler.kind + " " + site_.label, handler.place);
      context.element = own.origin.element;
      context.alarms = constantAlarms_;
      context.inLoop = context.inLoop || repeats;
      context.repeatsInScope = repeats;
      lowerCopy(own.within(context).at(Threads::idle).awaiting(isListening && areBusy && isDue));
      areIdle_.push_back(round_.at(context.thread, Threads::idle));
      areBusy = areBusy && !areIdle_.back();
    }
    if (repeats) {
      threads_.bound(own, areBusy && isDue, boundOf("more instances of this handler run at once", "handlers", copies),
                     timers);
    }
  }

  void onEvent(const Branch& handler) {
    Messaging& messaging = lowering_.messaging;
    const Exchange& exchange = handler.body->exchange;
    Channel& channel = *channels_.at(&handler);
    messaging.open(channel, exchange, siteOf(lowering_, handler, listening_), enabling_);
    arrivals_.push_back(messaging.hasMessage(channel, exchange));
    const ScopeUse use{[&](const Site& site, Transaction transaction, const Point& to) {
      transaction.writeRegardless(channel.field, channel.state(Channel::State::Open));
      Site taking = site;
      taking.origin.place = handler.place;
      return messaging.take(taking, channel, exchange, std::move(transaction), to);
    }};
    replicate(handler, true, arrivals_.back(), {},
              [&](const Site& idle) { lower(lowering_, *handler.body, idle, before_, {Threads::idle}, use); });
  }

  void onAlarm(const Branch& handler) {
    const Expr& isSet = alarms_.at(&handler);
    const std::optional<Expression>& interval = handler.alarm.interval;
    const Timer& timer = timers_.at(&handler);
    const Event& due = timer.due;
    enabling_.write(isSet, Expr());
    Transaction firing = round_.begin();
    firing.emit(due);
    if (interval) {
      const Expr text = evaluateInterval(*interval, enabling_, lowering_.instance.variables);
      firing.emit({"timer", {due.arguments.front(), remember(lowering_, site_, "interval", text, enabling_)}});
    } else {
      firing.write(isSet, Expr::boolean(false));
    }
    replicate(handler, interval.has_value(), isSet && timer.isNextAmong(constantAlarms_), {due}, [&](const Site& idle) {
      const Point start = threads_.startOf(*handler.body, idle.context);
      threads_.step(idle, "times out", firing, {}, event("alarm", {site_.label}), start);
      lower(lowering_, *handler.body, idle.at(start.location), before_, {Threads::idle});
    });
  }

  Lowering& lowering_;
  Round& round_;
  Threads& threads_;
  const Activity& scope_;
  const Site& site_;
  const Initialised& before_;
  Group group_;
  Site listening_;
  Transaction enabling_;
  std::map<const Branch*, Channel*> channels_;
  std::map<const Branch*, Expr> alarms_;
  std::map<const Branch*, Timer> timers_;
  /// With those of the scopes around this one.
  std::vector<ConstantAlarm> constantAlarms_;
  std::vector<Expr> arrivals_;
  std::vector<Expr> areIdle_;
};

} // namespace

Initialised lowerWithEventHandlers(Lowering& lowering, const Activity& scope, const Site& site,
                                   const Initialised& before, const Point& to) {
  return EventHandlers(lowering, scope, site, before).run(to);
}

} // namespace lowerc::bpel
