#include "frontends/bpel/lower/control/messaging.h"

#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using State = Channel::State;

namespace {

Fault faultOf(const Exchange& exchange, const Answer& answer, Store* data) {
  const std::string source = "from the partner " + exchange.partnerLink->name;
  if (answer.isRelayed) {
    return {.name = answer.fault,
            .explanation = source + ", which has ended without a reply",
            .data = data,
            .isRelayed = true};
  }
  return {answer.fault, source + (answer.isDeclared ? "" : ", which does not declare it"), data};
}

} // namespace

bool Messaging::hasSeveralTakers(const Exchange& exchange) const {
  return instance_.process.inboundSites.at(exchange.port()) > 1 || partners_.canBeAmbiguous(exchange.port());
}

void Messaging::open(Channel& channel, const Exchange& exchange, const Site& waiting, Transaction& transaction) const {
  const Context& context = waiting.context;
  const bool isConcurrent = context.thread != instance_.object || context.isSupervising;
  if ((isConcurrent && hasSeveralTakers(exchange)) || transaction.read(channel.field) != channel.field) {
    transaction.failIf(!equal(transaction.read(channel.field), channel.state(State::Closed)), "conflictingReceive",
                       "another activity already waits for " + exchange.operation->name, waiting.origin.place);
  }
  transaction.write(channel.field, channel.state(State::Open));
  channel.listeners.push_back(round_.at(context.thread, waiting.from.location) && !context.stop);
  channel.hasCompany = channel.hasCompany || isConcurrent;
  channel.createsInstance = channel.createsInstance || exchange.createsInstance;
}

Site Messaging::listen(const Site& site, const std::vector<const Exchange*>& exchanges, Transaction transaction) {
  Site waiting = site.at(threads_.addLocation(site, "waiting"));
  const Expr isWaiting = round_.at(site.context.thread, waiting.from.location);
  for (const Exchange* exchange : exchanges) {
    Channel& channel = partners_.channel(*exchange);
    open(channel, *exchange, waiting, transaction);
    threads_.releaseAt(waiting, channel.field);
    if (!exchange->createsInstance) {
      channel.callbacks.push_back(isWaiting);
    }
    for (const Exchange* other : exchanges) {
      if (const Channel& rival = partners_.channel(*other); &rival != &channel) {
        channel.rivals.emplace_back(isWaiting, &rival);
        channel.hasCompany = true;
      }
    }
  }
  faults_.attempt(site, "waits", transaction, event("await", {site.label}), waiting.from);
  return waiting;
}

Transaction Messaging::closing(const std::vector<const Exchange*>& exchanges, Transaction transaction) {
  for (const Exchange* exchange : exchanges) {
    const Channel& channel = partners_.channel(*exchange);
    transaction.writeRegardless(channel.field, channel.state(State::Closed));
  }
  return transaction;
}

Expr Messaging::hasMessage(const Channel& channel, const Exchange& exchange) const {
  return channel.is(State::Full) ||
         (Expr::boolean(partners_.canBeAmbiguous(exchange.port())) && channel.is(State::Ambiguous));
}

void Messaging::store(Transaction& transaction, const Transfer& transfer, Store& record, bool isKnownToMatch,
                      const Place& place) {
  Correlations(transfer, instance_.variables).apply(transaction, record, isKnownToMatch);
  if (transfer.variable != nullptr) {
    Contents(transaction, instance_.schemas).copyMessage(instance_.variables[transfer.variable], record);
  }
  for (const auto& [part, variable] : transfer.parts) {
    copyPiece(*instance_.variables[variable].root, record.part(*part), transaction, instance_.schemas, place);
  }
  unwrapParameters(transfer, record, transaction, instance_.variables, place);
  if (!transfer.copies.empty()) {
    transaction.commit();
  }
  for (const Copy& copy : transfer.copies) {
    performCopy(copy, transaction, instance_.variables);
  }
}

/// Where the file that defines an operation is missing, a process without a reply may well owe one.
void Messaging::mayOweReply(const Exchange& exchange, const Place& place, Transaction& transaction) const {
  const PartnerLink& link = *exchange.partnerLink;
  if (!exchange.operation->opaque || exchange.operation->output != nullptr || link.type.empty() ||
      !link.partnerRole.empty()) {
    return;
  }
  if (const Approximation missing = instance_.schemas.whyUndefined(link.type.space);
      missing != xml::missingDefinition()) {
    transaction.mayFailIf({}, "missingReply",
                          {missing + ", and " + inQuotes(exchange.operation->name) + " may need a reply", place, true});
  }
}

Initialised Messaging::take(const Site& waiting, const Channel& channel, const Exchange& exchange,
                            Transaction transaction, const Point& to) {
  const std::string& operation = exchange.operation->name;
  const Place& place = waiting.origin.place;
  if (partners_.canBeAmbiguous(exchange.port())) {
    transaction.failIf(channel.is(State::Ambiguous), "ambiguousReceive",
                       "another activity can take this " + operation + " too", place);
  }
  if (exchange.createsInstance && instance_.creation) {
    transaction.writeRegardless(*instance_.creation, Expr());
  }
  if (exchange.operation->output != nullptr) {
    const OpenRequest& request = instance_.variables.requests.at({exchange.messageExchange, exchange.port()});
    if (waiting.context.inLoop || hasSeveralTakers(exchange)) {
      transaction.failIf(request.isOpen, "conflictingRequest", "an earlier " + operation + " is still unanswered",
                         place);
    }
    transaction.writeRegardless(request.isOpen, Expr());
    if (request.caller && channel.caller) {
      transaction.writeRegardless(*request.caller, ifThenElse(request.isOpen, *request.caller, *channel.caller));
      transaction.writeRegardless(*channel.caller, Expr::number(0));
      addOnce(partners_.inbound(exchange.port()).callers, *request.caller);
    }
    declarations_.noteTaking(request, waiting.origin);
  }
  mayOweReply(exchange, place, transaction);
  store(transaction, exchange.received, *channel.message, true, place);
  faults_.attempt(waiting.awaiting(hasMessage(channel, exchange)), "takes " + operation, transaction,
                  event("receive", {operation}), to);
  return transaction.initialised();
}

Initialised Messaging::receive(const Site& site, const Exchange& exchange, const Initialised& before, const Point& to) {
  const Site waiting = listen(site, {&exchange}, round_.begin());
  return take(waiting, partners_.channel(exchange), exchange, closing({&exchange}, round_.begin(before)), to);
}

void Messaging::send(Transaction& transaction, const Transfer& transfer, Store& record, const Place& place) {
  for (const Copy& copy : transfer.copies) {
    performCopy(copy, transaction, instance_.variables);
  }
  Contents contents(transaction, instance_.schemas);
  if (transfer.variable != nullptr) {
    requireWhole(instance_.variables[transfer.variable], transaction, instance_.variables, place);
    contents.copyMessage(record, instance_.variables[transfer.variable]);
  } else if (!transfer.children.empty()) {
    wrapParameters(transfer, record, transaction, instance_.variables, place);
  } else if (transfer.parts.size() < record.parts().size()) {
    contents.chooseMessage(record);
  }
  if (transfer.variable == nullptr) {
    contents.dropHeaders(record);
  }
  transaction.write(round_.pieces.bit(*record.root), Expr());
  for (const auto& [part, variable] : transfer.parts) {
    Piece& source = *instance_.variables[variable].root;
    requireValue(source, transaction, instance_.variables, place);
    copyPiece(record.part(*part), source, transaction, instance_.schemas, place);
  }
  Correlations(transfer, instance_.variables).apply(transaction, record, false);
}

Event Messaging::partnerEvent(const Exchange& exchange) const {
  return event("partner", {round_.model().objects[partners_[exchange.partnerLink].object].name});
}

Initialised Messaging::reply(const Site& site, const Activity& activity, const Initialised& before, const Point& to) {
  const Exchange& exchange = activity.exchange;
  const xml::Operation& operation = *exchange.operation;
  const Inbound& port = partners_.inbound(exchange.port());
  const OpenRequest& request = instance_.variables.requests.at({exchange.messageExchange, exchange.port()});
  std::size_t index = 0;
  for (std::size_t fault = 0; fault < operation.faults.size(); ++fault) {
    if (operation.faults[fault].name == activity.faultName) {
      index = fault + 1;
    }
  }
  Transaction transaction = round_.begin(before);
  send(transaction, exchange.sent, *port.records[index], activity.place);
  partners_.clearOthers(transaction, port.records, index);
  const char* unasked = instance_.process.dialect.isBpel4ws() ? "invalidReply" : "missingRequest";
  transaction.failIf(!request.isOpen, unasked, "no " + operation.name + " waits for this reply", activity.place);
  transaction.write(request.isOpen, Expr::boolean(false));
  Site ready = site;
  if (port.posted && request.caller) {
    ready = site.awaiting(isBlank(*port.posted));
    transaction.write(*port.posted, *request.caller);
    transaction.write(*request.caller, Expr::number(0));
  }
  transaction.emit(partnerEvent(exchange));
  const Event replying =
      index == 0 ? event("reply", {operation.name}) : event("reply", {operation.name, activity.faultName.local});
  faults_.attempt(ready, "", transaction, replying, to);
  return transaction.initialised();
}

Initialised Messaging::invoke(const Site& from, const Activity& activity, const Initialised& before, const Point& to) {
  const Exchange& exchange = activity.exchange;
  FailedCalls failures(instance_, threads_, faults_, declarations_, activity, from);
  const Site& site = failures.start();
  const xml::Operation& operation = *exchange.operation;
  Outbound& port = partners_.outbound(exchange.port());
  Transaction asking = round_.begin(before);
  send(asking, exchange.sent, *port.request, site.origin.place);
  asking.emit(partnerEvent(exchange));
  signals_.noteInvoke(exchange, asking);
  if (port.posted && declarations_.assignedAddress(*exchange.partnerLink)) {
    round_.warnings.add(code::approximation, site.origin.place,
                        "whatever address is assigned, this goes to " +
                            instance_.routes.outbox(exchange.port())->queue);
  }
  Line* line = operation.output != nullptr ? &partners_.line(port, site.context.thread, activity) : nullptr;
  Site ready = site;
  if (port.posted) {
    ready = site.awaiting(isBlank(*port.posted));
    asking.write(*port.posted, Expr::number(line != nullptr ? line->number : 1));
  }
  if (line == nullptr) {
    ask(ready, exchange, asking, line, to);
    addLostMessage(site, exchange, asking, failures);
    return asking.initialised();
  }
  const Site waiting = site.at(threads_.addLocation(site, "waiting"));
  asking.write(line->channel, line->asked());
  ask(ready, exchange, asking, line, waiting.from);
  threads_.releaseAt(waiting, line->channel);
  if (port.posted) {
    failures.addRuntimeFaults(site, asking.rolledBack(), asking.succeeds());
  }
  return awaitAnswer(waiting, exchange, *line, asking.initialised(), to, failures);
}

void Messaging::ask(const Site& site, const Exchange& exchange, const Transaction& asking, const Line* line,
                    const Point& to) {
  const auto addStep = [&](const std::optional<Expr>& address, const Expr& guard) {
    Transaction transaction = asking;
    if (address) {
      transaction.emit({"address", {*address}});
    }
    if (line != nullptr) {
      transaction.emit(event("line", {line->name}));
    }
    threads_.step(site, "", transaction, guard, event("invoke", {exchange.operation->name}), to);
  };
  const std::optional<Expr> field = declarations_.assignedAddress(*exchange.partnerLink);
  const std::optional<std::set<std::string>> addresses =
      field ? possibleAddresses(instance_.process, *exchange.partnerLink) : std::nullopt;
  if (field && addresses) {
    // A monitor of a finite model can watch only constant strings.
    for (const std::string& address : *addresses) {
      addStep(Expr::string(address), equal(*field, Expr::string(address)));
    }
  } else {
    addStep(field, {});
  }
  faults_.failures(site, asking);
}

/// A one-way invoke has no line on which a partner could answer, so the environment decides that it fails.
void Messaging::addLostMessage(const Site& site, const Exchange& exchange, const Transaction& asking,
                               FailedCalls& failures) {
  for (const Answer& fault : partners_.undeclaredFaults(exchange.port())) {
    Transaction failing = asking.rolledBack();
    failing.emit(answerEvent(*exchange.operation, fault));
    failures.asEnvironment(
        [&] { failures.raise(site, failing, asking.succeeds(), faultOf(exchange, fault, nullptr)); });
  }
  failures.addRuntimeFaults(site, asking.rolledBack(), asking.succeeds());
}

Initialised Messaging::awaitAnswer(const Site& waiting, const Exchange& exchange, Line& line, const Initialised& before,
                                   const Point& to, FailedCalls& failures) {
  const Outbound& port = partners_.outbound(exchange.port());
  if (const Correlations correlations(exchange.received, instance_.variables); !correlations.empty()) {
    line.correlated.emplace_back(round_.at(waiting.context.thread, waiting.from.location), correlations);
  }
  Transaction taking = round_.begin(before);
  taking.writeRegardless(line.channel, blankOf(line.channel));
  const Transaction faulting = taking;
  store(taking, exchange.received, *line.records.front(), !port.posted, waiting.origin.place);
  faults_.attempt(waiting.awaiting(equal(line.channel, line.answered(0))), "is answered", taking,
                  event("response", {exchange.operation->name}), to);
  if (exchange.mayBeSkipped) {
    threads_.step(waiting.awaiting(equal(line.channel, line.answered(0))), "is skipped", faulting, {},
                  event("response", {exchange.operation->name}), to);
  }
  for (std::size_t index = 1; index < port.answers.size(); ++index) {
    failures.raise(waiting.awaiting(equal(line.channel, line.answered(index))), faulting, {},
                   faultOf(exchange, port.answers[index], line.records[index]));
  }
  // A policy would repeat a call that a given process has taken, and each time would need one more instance.
  if (!port.posted || llvm::all_of(exchange.faults, [](const CallFault& each) { return each.cases.empty(); })) {
    failures.addRuntimeFaults(waiting.awaiting(equal(line.channel, line.asked())), faulting, {});
  }
  return (exchange.mayBeSkipped ? faulting : taking).initialised();
}

} // namespace lowerc::bpel
