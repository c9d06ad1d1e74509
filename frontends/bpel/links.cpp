#include "frontends/bpel/links.h"

#include "frontends/bpel/expressions.h"

namespace lowerc::bpel {

using namespace ir;
using Status = Variables::Status;

void Links::declare(const Activity& flow, const Context& context, Transaction& start) {
  Variables& variables = round_.variables;
  for (const Link* link : flow.links) {
    if (variables.links.empty()) {
      variables.linkSort = round_.builder.addEnumeration("Link", {"unset", "true", "false", "dead"});
    }
    const Origin origin{link->place, round_.builder.addElement("link", link->name, link->place, context.element)};
    variables.links[link] = round_.builder.addField(round_.object, link->name, variables.linkSort, origin);
    if (context.inLoop) {
      start.write(variables.links[link], variables.status(Status::Unset));
    }
  }
}

std::vector<const Link*> Links::leaving(const Activity& activity) {
  std::vector<const Link*> links;
  forEachChild(activity, [&](const Activity& child) {
    const std::vector<const Link*> inner = leaving(child);
    std::copy_if(inner.begin(), inner.end(), std::back_inserter(links),
                 [&](const Link* link) { return link->flow != &activity; });
  });
  for (const Activity::Source& source : activity.sources) {
    links.push_back(source.link);
  }
  return links;
}

void Links::kill(const Activity& activity, Transaction& transaction) const {
  for (const Link* link : leaving(activity)) {
    transaction.write(round_.variables.links.at(link), round_.variables.status(Status::Dead));
  }
}

void Links::killUnset(const Activity& activity, Transaction& transaction) const {
  const Variables& variables = round_.variables;
  for (const Link* link : leaving(activity)) {
    const Expr& field = variables.links.at(link);
    transaction.write(field,
                      ifThenElse(equal(field, variables.status(Status::Unset)), variables.status(Status::Dead), field));
  }
}

Initialised Links::join(const Site& site, const Activity& activity, Initialised before, const Point& run,
                        const Point& skipped) {
  const Variables& variables = round_.variables;
  std::vector<Expr> settled;
  std::vector<Expr> taken;
  Initialised onEveryLink = initialisedAt_[activity.targets.front()];
  for (const Link* link : activity.targets) {
    settled.push_back(!equal(variables.links.at(link), variables.status(Status::Unset)));
    taken.push_back(equal(variables.links.at(link), variables.status(Status::True)));
    onEveryLink &= initialisedAt_[link];
  }
  Transaction transaction = round_.begin();
  const Expr condition =
      activity.joinCondition ? Evaluator(transaction, variables, *activity.joinCondition).condition() : anyOf(taken);
  const bool implied = !activity.joinCondition && taken.size() == 1;
  control_.step(site, "joins", transaction, implied ? condition : allOf(settled) && condition,
                event("join", {site.label}), run);
  control_.failures(site, transaction, allOf(settled));
  if (activity.suppressesJoinFailure) {
    kill(activity, transaction);
    control_.step(site, "is skipped", transaction, allOf(settled) && !condition, event("skipped", {site.label}),
                  skipped);
  } else {
    control_.raise(site, transaction, allOf(settled) && transaction.succeeds() && !condition,
                   {{bpelNamespace, "joinFailure"}});
  }
  if (!activity.joinCondition) {
    before |= onEveryLink;
  }
  return before;
}

void Links::evaluate(const Site& site, const Activity& activity, const Initialised& before, const Point& to) {
  const Variables& variables = round_.variables;
  Transaction transaction = round_.begin(before);
  for (const Activity::Source& source : activity.sources) {
    const Expr condition = source.condition ? Evaluator(transaction, variables, *source.condition).condition() : Expr();
    transaction.write(variables.links.at(source.link),
                      ifThenElse(condition, variables.status(Status::True), variables.status(Status::False)));
    initialisedAt_[source.link] = before;
  }
  control_.step(site, "sets links", transaction, {}, event("links", {site.label}), to);
  control_.failures(site, transaction);
}

} // namespace lowerc::bpel
