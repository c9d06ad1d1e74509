#include "frontends/bpel/messaging.h"

#include "frontends/bpel/contents.h"

namespace lowerc::bpel {

using namespace ir;
using State = Partners::Inbound::State;

Id Messaging::addWaiting(const Site& site) {
  return round_.builder.addLocation(site.context.thread, site.label + " waiting", site.origin.element);
}

Site Messaging::listen(const Site& site, const std::vector<Exchange>& exchanges, Transaction transaction) {
  const Id waiting = addWaiting(site);
  const Expr isWaiting = round_.at(site.context.thread, waiting);
  for (const Exchange& exchange : exchanges) {
    Partners::Inbound& port = partners_.inbound(exchange);
    if (round_.process.inboundSites.at({exchange.partnerLink, exchange.operation}) > 1) {
      transaction.failIf(!equal(transaction.read(port.channel), port.state(State::Closed)), "conflictingReceive",
                         exchange.operation->name, site.origin.place);
    }
    transaction.write(port.channel, port.state(State::Open));
    control_.releaseOnAbort(port.channel, port.state(State::Closed), isWaiting);
    for (const Exchange& other : exchanges) {
      if (Partners::Inbound& rival = partners_.inbound(other); &rival != &port) {
        port.rivals.emplace_back(isWaiting, &rival);
      }
    }
  }
  control_.step(site, "waits", transaction, {}, event("await", {site.label}), {waiting});
  control_.failures(site, transaction);
  return site.at(waiting);
}

Initialised Messaging::take(const Site& waiting, const Exchange& exchange, Transaction transaction, const Point& to) {
  const Partners::Inbound& port = partners_.inbound(exchange);
  const std::string& operation = exchange.operation->name;
  Expr guard = port.is(State::Full);
  transaction.write(port.channel, port.state(State::Closed));
  if (port.unanswered) {
    if (waiting.context.inLoop || round_.process.inboundSites.at({exchange.partnerLink, exchange.operation}) > 1) {
      Transaction refusal = round_.begin();
      refusal.write(port.channel, port.state(State::Closed));
      control_.raise(waiting, refusal, guard && *port.unanswered,
                     {{bpelNamespace, "conflictingRequest"}, nullptr, operation});
      guard = guard && !*port.unanswered;
    }
    transaction.write(*port.unanswered, Expr());
  }
  if (exchange.received != nullptr) {
    Contents(transaction, round_.schemas).copyMessage(round_.variables[exchange.received], *port.request);
  }
  control_.step(waiting, "takes " + operation, transaction, guard, event("receive", {operation}), to);
  return transaction.initialised();
}

void Messaging::giveUp(const Site& waiting, const std::vector<Exchange>& exchanges, Transaction transaction,
                       const Point& to) {
  std::vector<Expr> stillOpen;
  for (const Exchange& exchange : exchanges) {
    const Partners::Inbound& port = partners_.inbound(exchange);
    stillOpen.push_back(port.is(State::Open));
    transaction.write(port.channel, port.state(State::Closed));
  }
  control_.step(waiting, "times out", transaction, allOf(stillOpen), event("alarm", {waiting.label}), to);
}

void Messaging::send(Transaction& transaction, const Variable* variable, Store& record, const Place& place) {
  Contents contents(transaction, round_.schemas);
  if (variable == nullptr) {
    transaction.write(round_.pieces.bit(*record.root), Expr());
    return;
  }
  contents.requireWhole(round_.variables[variable], place);
  contents.copyMessage(record, round_.variables[variable]);
}

Initialised Messaging::reply(const Site& site, const Activity& activity, const Initialised& before, const Point& to) {
  const xml::Operation& operation = *activity.exchange.operation;
  const Partners::Inbound& port = partners_.inbound(activity.exchange);
  const Expr unanswered = port.unanswered.value_or(Expr());
  std::size_t index = 0;
  for (std::size_t fault = 0; fault < operation.faults.size(); ++fault) {
    index = operation.faults[fault].name == activity.faultName ? fault + 1 : index;
  }
  Transaction transaction = round_.begin(before);
  send(transaction, activity.exchange.sent, *port.replies[index], activity.place);
  partners_.clearOthers(transaction, port.replies, index);
  transaction.failIf(!unanswered, "missingRequest", operation.name, activity.place);
  transaction.write(unanswered, Expr::boolean(false));
  const Event replying =
      index == 0 ? event("reply", {operation.name}) : event("reply", {operation.name, activity.faultName.local});
  control_.step(site, "", transaction, {}, replying, to);
  control_.failures(site, transaction);
  return transaction.initialised();
}

Initialised Messaging::invoke(const Site& site, const Exchange& exchange, const Initialised& before, const Point& to) {
  const xml::Operation& operation = *exchange.operation;
  Partners::Outbound& port = partners_.outbound(exchange);
  Transaction asking = round_.begin(before);
  send(asking, exchange.sent, *port.request, site.origin.place);
  control_.failures(site, asking);
  if (operation.output == nullptr) {
    control_.step(site, "", asking, {}, event("invoke", {operation.name}), to);
    return asking.initialised();
  }
  const Partners::Line& line = partners_.line(port, site.context.thread);
  const Site waiting = site.at(addWaiting(site));
  asking.write(line.channel, line.asked());
  control_.step(site, "", asking, {}, event("invoke", {operation.name}), waiting.from);
  control_.releaseOnAbort(line.channel, line.idle(), {});

  Transaction taking = round_.begin(asking.initialised());
  taking.write(line.channel, line.idle());
  const Transaction faulting = taking;
  if (exchange.received != nullptr) {
    Contents(taking, round_.schemas).copyMessage(round_.variables[exchange.received], *line.answers.front());
  }
  control_.step(waiting, "is answered", taking, equal(line.channel, line.answered(0)),
                event("response", {operation.name}), to);
  for (std::size_t index = 1; index < line.answers.size(); ++index) {
    control_.raise(waiting, faulting, equal(line.channel, line.answered(index)),
                   {operation.faults[index - 1].name, line.answers[index]});
  }
  return taking.initialised();
}

} // namespace lowerc::bpel
