#include "frontends/bpel/control.h"

#include "frontends/bpel/contents.h"

#include <algorithm>

namespace lowerc::bpel {

using namespace ir;

namespace {

/// How well a handler fits a fault, by the order of WS-BPEL 2.0 section 12.5: lower is better, and 0 not at all.
int rank(const Branch& handler, const Fault& fault) {
  if (handler.kind == "catchAll") {
    return 6;
  }
  const bool named = !handler.faultName.empty();
  if (named && handler.faultName != fault.name) {
    return 0;
  }
  const Variable* variable = handler.faultVariable;
  if (variable == nullptr) {
    return 3;
  }
  if (fault.data == nullptr) {
    return 0;
  }
  const xml::Message* message = fault.data->message;
  const bool hasElement = !variable->element.empty();
  if (message != nullptr ? variable->message == message
                         : hasElement && variable->element == fault.data->root->element) {
    return named ? 1 : 4;
  }
  const bool isItsPart =
      message != nullptr && message->parts.size() == 1 && hasElement && variable->element == message->parts[0].element;
  return !isItsPart ? 0 : named ? 2 : 5;
}

Landing* handlerFor(ScopeFrame* scope, const Fault& fault) {
  Landing* best = nullptr;
  for (; scope != nullptr && best == nullptr; scope = scope->outer) {
    for (Landing& candidate : scope->handlers) {
      const int fit = rank(*candidate.handler, fault);
      best = fit != 0 && (best == nullptr || fit < rank(*best->handler, fault)) ? &candidate : best;
    }
  }
  return best;
}

} // namespace

void Control::addEndings() {
  done_ = round_.builder.addLocation(round_.object, "done", none, true);
  exited_ = {round_.object, round_.builder.addLocation(round_.object, "exited", none, true)};
  faulted_ = {round_.object, round_.builder.addLocation(round_.object, "faulted", none, true)};
}

Expr Control::hasEnded() const {
  return anyOf({round_.at(round_.object, done_), round_.at(round_.object, exited_.location),
                round_.at(round_.object, faulted_.location)});
}

void Control::addRule(const Site& site, const std::string& verb, const Transaction& transaction, Rule rule, Id to) {
  rule.name = site.label + (verb.empty() ? "" : " " + verb);
  rule.agent = round_.agent;
  rule.origin = site.origin;
  rule.moves.insert(rule.moves.begin(), {round_.model().objectExpr(site.context.thread), site.from.location, to});
  transaction.fill(rule);
  if (site.context.thread != round_.object && !rule.guard.isFalse()) {
    haltable_.push_back(round_.model().rules.size());
  }
  round_.builder.addRule(std::move(rule));
}

void Control::noteAccesses(const Site& site, const Transaction& transaction) {
  const Id thread = site.context.thread;
  if (thread == round_.object) {
    return;
  }
  const Expr ready = round_.at(thread, site.from.location);
  for (const unsigned unit : transaction.reads() | transaction.writes()) {
    accesses_[unit].any[thread].push_back(ready);
  }
  for (const unsigned unit : transaction.writes()) {
    accesses_[unit].writing[thread].push_back(ready);
  }
}

void Control::step(const Site& site, const std::string& verb, const Transaction& transaction, const Expr& guard,
                   const Event& happening, const Point& to, std::vector<Move> others) {
  Rule rule{.moves = std::move(others), .guard = transaction.succeeds() && guard, .events = {happening}};
  rule.events.insert(rule.events.end(), site.from.events.begin(), site.from.events.end());
  rule.events.insert(rule.events.end(), to.events.begin(), to.events.end());
  noteAccesses(site, transaction);
  addRule(site, verb, transaction, std::move(rule), to.location);
}

void Control::failures(const Site& site, const Transaction& transaction, const Expr& guard) {
  Expr reached = guard;
  for (const Transaction::Failure& failure : transaction.failures()) {
    Site there = site;
    there.origin.place = failure.place;
    raise(there, transaction.rolledBack(), reached && failure.condition,
          {{bpelNamespace, failure.fault}, nullptr, failure.detail});
    reached = reached && !failure.condition;
  }
}

void Control::raise(const Site& site, Transaction transaction, const Expr& guard, const Fault& fault) {
  const bool isStandard = fault.name.space == bpelNamespace;
  const std::string name = (isStandard ? "bpel:" : "") + fault.name.local;
  const bool exits = isStandard && site.context.exitsOnStandardFault && fault.name.local != "joinFailure";
  Landing* handler = exits ? nullptr : handlerFor(site.context.scope, fault);
  Rule rule{.guard = guard,
            .events = {fault.detail.empty() ? event("fault", {name}) : event("fault", {name, fault.detail})}};
  if (handler == nullptr) {
    rule.events.push_back(event("unhandled", {name}));
  } else if (const Variable* variable = handler->handler->faultVariable) {
    Contents(transaction, round_.schemas).copyMessage(round_.variables[variable], *fault.data);
  }
  leave(site, "raises " + fault.name.local, std::move(transaction), std::move(rule),
        handler != nullptr ? *handler : faulted_);
}

void Control::exit(const Site& site) {
  leave(site, "", round_.begin(), {.events = {event("exit", {site.label})}}, exited_);
}

Expr Control::signalOf(Landing& landing) {
  if (!raised_) {
    raised_ = round_.builder.addField(round_.object, "raised", round_.builder.addEnumeration("Raised", {"nothing"}),
                                      {round_.origin.place});
  }
  if (!landing.signal) {
    const Class& thread = round_.model().classes[round_.model().objects[landing.thread].owner];
    landing.signal = round_.builder.addMember(raised_->sort(), thread.locations[landing.location].name);
  }
  return *landing.signal;
}

void Control::leave(const Site& site, const std::string& verb, Transaction transaction, Rule rule, Landing& landing) {
  if (rule.guard.isFalse()) {
    return;
  }
  rule.events.insert(rule.events.end(), site.from.events.begin(), site.from.events.end());
  const Id thread = site.context.thread;
  if (landing.thread == thread) {
    addRule(site, verb, transaction, std::move(rule), landing.location);
    return;
  }
  FlowFrame* flow = site.context.flow;
  while (flow->thread != landing.thread) {
    flow = flow->outer;
  }
  if (std::find(flow->escapes.begin(), flow->escapes.end(), &landing) == flow->escapes.end()) {
    flow->escapes.push_back(&landing);
  }
  const Expr signal = signalOf(landing);
  transaction.write(raised_.value_or(Expr()), signal);
  if (!stopped_.contains(thread)) {
    stopped_[thread] = round_.builder.addLocation(thread, "stopped");
  }
  addRule(site, verb, transaction, std::move(rule), stopped_[thread]);
}

Id Control::addBranch(const std::string& name, const Origin& origin) {
  branches_.push_back(round_.builder.addSingleton("branch " + name, origin));
  round_.builder.addLocation(branches_.back(), "idle", none, true);
  return branches_.back();
}

void Control::releaseOnAbort(const Expr& channel, const Expr& value, const Expr& when) {
  releases_.push_back({channel, value, when});
}

FlowFrame Control::openFlow(const Context& context, Id running) const {
  return {context.flow, context.thread, running, branches_.size(), releases_.size()};
}

void Control::closeFlow(const FlowFrame& flow, const Site& site) {
  std::map<Id, std::vector<const Release*>> byChannel;
  for (std::size_t index = flow.firstRelease; !flow.escapes.empty() && index < releases_.size(); ++index) {
    byChannel[releases_[index].channel.id()].push_back(&releases_[index]);
  }
  Transaction transaction = round_.begin();
  for (const auto& [id, releases] : byChannel) {
    std::vector<Expr> conditions;
    for (const Release* release : releases) {
      conditions.push_back(release->when);
    }
    transaction.write(releases[0]->channel, ifThenElse(anyOf(conditions), releases[0]->value, releases[0]->channel));
  }
  for (const Landing* landing : flow.escapes) {
    const Expr raised = raised_.value_or(Expr());
    transaction.write(raised, Expr::constant(Value::defaultOf(raised.sort())));
    Rule rule{.guard = equal(raised, landing->signal.value_or(Expr())), .events = {event("terminate", {site.label})}};
    for (std::size_t index = flow.firstBranch; index < branches_.size(); ++index) {
      rule.moves.push_back({round_.model().objectExpr(branches_[index]), none, 0});
    }
    const std::size_t haltable = haltable_.size();
    addRule(site.at(flow.running), "is terminated", transaction, std::move(rule), landing->location);
    haltable_.resize(haltable);
  }
}

Expr Control::isCalm() const {
  return raised_ ? equal(*raised_, Expr::constant(Value::defaultOf(raised_->sort()))) : Expr();
}

void Control::finish() {
  for (const std::size_t rule : haltable_) {
    round_.model().rules[rule].guard = round_.model().rules[rule].guard && isCalm();
  }
  round_.builder.observeWhole(round_.agent, round_.object);
  for (const Id branch : branches_) {
    round_.builder.observeWhole(round_.agent, branch);
  }
}

} // namespace lowerc::bpel
