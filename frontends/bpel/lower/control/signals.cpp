#include "frontends/bpel/lower/control/signals.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

void Signals::send(const Site& site, const Activity& activity, const Point& to) {
  const Expr& isSent = getOrCreate(sent_, {activity.isWithMaster, activity.target}, [&] {
    return instance_.addField("signal " + activity.target, Sort::boolean(), activity.place);
  });
  Transaction transaction = instance_.round.writing(isSent, Expr());
  transaction.emit(event("extension", {site.label}));
  threads_.step(site, "", transaction, {}, event("signal", {activity.target}), to);
}

void Signals::receive(const Site& site, const Activity& activity, const Point& to) {
  const Site waiting = site.at(threads_.addLocation(site, "waiting"));
  const Expr hasArrived = instance_.addField(site.label + " is signalled", Sort::boolean(), activity.place);
  waits_.push_back(
      {&activity, instance_.round.at(site.context.thread, waiting.from.location), hasArrived, site.origin});
  const Transaction clearing = instance_.round.writing(hasArrived, Expr::boolean(false));
  threads_.step(site, "waits", clearing, {}, event("await", {site.label}), waiting.from);
  threads_.step(waiting.awaiting(hasArrived), "", clearing, {}, event("extension", {site.label}), to);
}

void Signals::noteInvoke(const Exchange& exchange, Transaction& transaction) {
  // More than a model has instances.
  constexpr int mostCounted = 64;
  if (!exchange.detailLabel || instance_.routes.outbox(exchange.port()) == nullptr) {
    return;
  }
  const PartnerLink& link = *exchange.partnerLink;
  auto& [started, labels] = getOrCreate(details_, &link, [&] {
    return Details{instance_.addField(link.name + " details", Sort::range(0, mostCounted), link.place)};
  });
  labels.insert(*exchange.detailLabel);
  transaction.write(started, ifThenElse(atMost(Expr::number(mostCounted), started), started, plus(started, 1)));
}

Expr Signals::hasSent(bool toMaster, const std::string& label) const {
  return lookupOr(sent_, std::pair(toMaster, label), Expr::boolean(false));
}

/// Those with the label, if any has it, and else all.
Expr Signals::haveDetailsSent(const std::vector<Signals*>& all, const std::string& label) const {
  const auto hasLabel = [&](const auto& entry) { return entry.second.labels.contains(label); };
  std::map<const PartnerLink*, int> counts;
  std::vector<Expr> conditions;
  for (const Signals* other : all) {
    const Routes& routes = other->instance_.routes;
    const auto details = all[routes.caller] == this ? details_.find(routes.callersLink) : details_.end();
    if (details != details_.end() && (hasLabel(*details) || llvm::none_of(details_, hasLabel))) {
      // The instances of one link are started in order.
      const Expr isStarted = atMost(Expr::number(++counts[routes.callersLink]), details->second.started);
      conditions.push_back(!isStarted || other->hasSent(true, label));
    }
  }
  return allOf(conditions);
}

void Signals::connect(const std::vector<Signals*>& all) {
  const Routes& routes = instance_.routes;
  const Signals* master = all[routes.caller]->details_.contains(routes.callersLink) ? all[routes.caller] : nullptr;
  for (const auto& [activity, isWaiting, hasArrived, origin] : waits_) {
    const std::string& label = activity->target;
    const Expr isSent = !activity->isWithMaster ? haveDetailsSent(all, label)
                        : master != nullptr     ? master->hasSent(false, label)
                                                : Expr();
    instance_.round.builder.addRule({.name = instance_.prefix + activity->name + " gets its signal",
                                     .guard = isWaiting && !hasArrived && isSent,
                                     .effects = {Effect::assign(hasArrived, Expr())},
                                     .events = {event("signalled", {label})},
                                     .origin = origin});
  }
}

} // namespace lowerc::bpel
