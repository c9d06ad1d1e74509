#include "frontends/bpel/lower/control/lowering.h"

#include "frontends/bpel/lower/data/expressions.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

bool hasEarlyEventHandlers(const Activity& activity) {
  return (activity.holdsStartActivity && activity.handler(Role::EventHandler) != nullptr) ||
         anyChild(activity, hasEarlyEventHandlers);
}

} // namespace

Site siteOf(Lowering& lowering, const Branch& branch, Site site) {
  site.origin = lowering.round.outline.of(branch, site.context.element);
  site.context.element = site.origin.element;
  return site;
}

Expr Timer::isNextAmong(const std::vector<ConstantAlarm>& alarms) const {
  std::vector<Expr> earlier;
  for (const ConstantAlarm& alarm : alarms) {
    if (time && isDueEarlier(alarm.time, *time)) {
      earlier.push_back(alarm.isPending);
    }
  }
  return !anyOf(earlier);
}

Timer setAlarm(Lowering& lowering, const Alarm& alarm, const std::string& name, Transaction& transaction) {
  const Expression& time = alarm.time ? *alarm.time : orEmpty(alarm.interval);
  const Expr timer = Expr::string(lowering.round.timers.take(name));
  const bool isDeadline = alarm.time && alarm.isDeadline;
  const Expr text = evaluateTime(time, isDeadline, transaction, lowering.instance.variables);
  transaction.emit({"timer", {timer, text}});
  const bool isConstant = text.isConstant() && time.tree.text != call::opaque;
  return {{"due", {timer}}, isConstant ? std::optional(text.value().string()) : std::nullopt, text};
}

Timer setTimeout(Lowering& lowering, const Alarm& alarm, const Site& site, Transaction& transaction) {
  Timer timer;
  const Expr isMalformed = transaction.ignoring("invalidExpressionValue",
                                                [&] { timer = setAlarm(lowering, alarm, site.label, transaction); });
  const Expr isNegative = Expr::apply(Op::StartsWith, {timer.text, Expr::string("-")});
  timer.isSet = remember(lowering, site, "has a timeout", !isMalformed && !isNegative, transaction);
  return timer;
}

Expr remember(Lowering& lowering, const Site& site, const std::string& name, const Expr& value,
              Transaction& transaction) {
  if (value.isConstant()) {
    return value;
  }
  const Sort sort = value.sort().isWhole() ? Sort::integer() : value.sort();
  Expr field = lowering.instance.addField(site.label + " " + name, sort, site.origin.place);
  transaction.write(field, value);
  return field;
}

void lowerProcess(Lowering& lowering) {
  Instance& instance = lowering.instance;
  Threads& threads = lowering.threads;
  const Activity& root = *instance.process.root;
  if (root.holdsStartActivity && (lowering.round.isComposed || hasEarlyEventHandlers(root))) {
    instance.creation = instance.addField("created", Sort::boolean(), root.place);
  }
  const Context context{instance.object, instance.origin.element, &lowering.faults.outside()};
  lowerScope(lowering, root, {context, instance.origin, root.name, {threads.startLocation()}}, {},
             {threads.doneLocation(), {threads.ending()}}, {});
  lowering.faults.finish();
  lowering.isolation.finish();
  instance.hasEnded = threads.hasEnded();
  lowering.declarations.reportUnanswered(instance.hasEnded);
  threads.finish();
}

} // namespace lowerc::bpel
