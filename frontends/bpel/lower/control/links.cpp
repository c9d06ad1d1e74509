#include "frontends/bpel/lower/control/links.h"

#include "frontends/bpel/lower/data/expressions.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace lowerc::bpel {

using namespace ir;
using Status = Variables::Status;

void Links::declare(const Activity& flow, const Context& context, Transaction& start) {
  Variables& variables = instance_.variables;
  for (const Link* link : flow.links) {
    variables.linkSort = round_.enumeration("Link", {"unset", "true", "false", "dead"});
    variables.links[link] = round_.builder.addField(instance_.object, instance_.prefix + link->name, variables.linkSort,
                                                    round_.outline.of(*link, "link", context.element));
    isolation_.declare(*link);
    declareDelay(*link);
    if (context.inLoop) {
      start.write(variables.links[link], variables.status(Status::Unset));
    }
  }
}

void Links::declareDelay(const Link& link) {
  std::vector<const Link*> awaited = linksAwaitedIfDead(link);
  if (awaited.empty()) {
    return;
  }
  const Activity* outermost = link.flow;
  for (const Link* other : awaited) {
    if (encloses(other->flow, outermost)) {
      outermost = other->flow;
    }
  }
  const Expr predicate =
      round_.builder.addPredicate(instance_.prefix + link.name + " is delayed", Expr::boolean(false), {link.place});
  isDelayed_[&link] = predicate;
  delays_[outermost].push_back({&link, std::move(awaited), predicate.id()});
}

void Links::close(const Activity& flow, const Expr& isRunning) {
  const Variables& variables = instance_.variables;
  isRunning_[&flow] = isRunning;
  for (const auto& [link, awaited, predicate] : std::exchange(delays_[&flow], {})) {
    std::vector<Expr> pending;
    for (const Link* other : awaited) {
      // The links of a flow that is skipped or terminated are never set.
      const Expr willBeSet = encloses(other->flow, link->flow) ? Expr() : isRunning_.at(other->flow);
      pending.push_back(isBlank(variables.links.at(other)) && willBeSet);
    }
    round_.model().predicates[predicate].body =
        equal(variables.links.at(link), variables.status(Status::Dead)) && anyOf(pending);
  }
}

void Links::kill(const Activity& activity, Transaction& transaction) const {
  for (const Link* link : activity.leaving) {
    transaction.write(instance_.variables.links.at(link), instance_.variables.status(Status::Dead));
  }
}

void Links::killUnset(const Activity& activity, Transaction& transaction) const {
  for (const Link* link : activity.leaving) {
    const Expr& field = instance_.variables.links.at(link);
    transaction.write(field, ifThenElse(isBlank(field), instance_.variables.status(Status::Dead), field));
  }
}

Transaction Links::choosing(const Branch* taken, const Activity& activity, Transaction transaction) const {
  for (const Branch& branch : activity.branches) {
    if (&branch != taken) {
      kill(*branch.body, transaction);
    }
  }
  return transaction;
}

Expr Links::areSettled(const std::vector<const Link*>& links) const {
  std::vector<Expr> settled;
  settled.reserve(links.size());
  for (const Link* link : links) {
    settled.push_back(!isBlank(instance_.variables.links.at(link)) && !isolation_.hides(*link));
    if (isDelayed_.contains(link)) {
      settled.push_back(!isDelayed_.at(link));
    }
  }
  return allOf(settled);
}

Initialised Links::join(const Site& site, const Activity& activity, Initialised before, const Point& run,
                        const Point& skipped) {
  const Variables& variables = instance_.variables;
  std::vector<Expr> taken;
  Initialised onEveryLink = initialisedAt_[activity.targets.front()];
  for (const Link* link : activity.targets) {
    taken.push_back(equal(variables.links.at(link), variables.status(Status::True)));
    onEveryLink &= initialisedAt_[link];
  }
  const Site settled = site.awaiting(areSettled(activity.targets));
  Transaction transaction = round_.begin();
  const Expr condition =
      activity.joinCondition ? evaluateCondition(*activity.joinCondition, transaction, variables) : anyOf(taken);
  threads_.step(settled, "joins", transaction, condition, event("join", {site.label}), run);
  faults_.failures(settled, transaction);
  if (activity.suppressesJoinFailure) {
    kill(activity, transaction);
    threads_.step(settled, "is skipped", transaction, !condition, event("skipped", {site.label}), skipped);
  } else {
    faults_.raise(settled, transaction, transaction.succeeds() && !condition,
                  Fault::standard("joinFailure", "the join condition of " + site.label + " is false"));
  }
  if (!activity.joinCondition) {
    before |= onEveryLink;
  }
  return before;
}

void Links::evaluateAll(const Site& site, const Activity& activity, Transaction& transaction, const Point& to) {
  const Variables& variables = instance_.variables;
  for (const Activity::Source& source : activity.sources) {
    const std::size_t earlier = transaction.failures().size();
    Expr isTrue;
    // No fault has this name. What one condition fails to read is still unset for the next.
    transaction.ignoring(
        "", [&] { isTrue = source.condition ? evaluateCondition(*source.condition, transaction, variables) : Expr(); });
    for (const Transaction::Failure& failure : llvm::drop_begin(transaction.failures(), earlier)) {
      isTrue = isTrue && !failure.condition;
    }
    transaction.writeRegardless(variables.links.at(source.link),
                                ifThenElse(isTrue, variables.status(Status::True), variables.status(Status::False)));
    initialisedAt_[source.link] = transaction.initialised();
  }
  faults_.attempt(site, "sets links", transaction, event("links", {site.label}), to);
}

void Links::evaluate(const Site& site, const Activity& activity, const Initialised& before, const Point& to) {
  const Variables& variables = instance_.variables;
  Transaction transaction = round_.begin(before);
  if (variables.engine->evaluatesAllLinks) {
    evaluateAll(site, activity, transaction, to);
    return;
  }
  Expr reached;
  for (const Activity::Source& source : activity.sources) {
    const Expr condition = source.condition ? evaluateCondition(*source.condition, transaction, variables) : Expr();
    // A condition that faults leaves the links before it as they were set.
    faults_.failures(site, transaction, reached);
    reached = reached && transaction.succeeds();
    transaction.forgetFailures();
    transaction.writeRegardless(variables.links.at(source.link),
                                ifThenElse(condition, variables.status(Status::True), variables.status(Status::False)));
    initialisedAt_[source.link] = before;
  }
  threads_.step(site, "sets links", transaction, reached, event("links", {site.label}), to);
}

} // namespace lowerc::bpel
