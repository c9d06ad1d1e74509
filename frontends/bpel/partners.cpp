#include "frontends/bpel/partners.h"

#include "frontends/bpel/contents.h"

namespace lowerc::bpel {

using namespace ir;

Partners::Partners(Round& round) : round_(round) {
  for (const PartnerLink& link : round.process.partnerLinks) {
    const Origin origin{link.place,
                        round.builder.addElement("partnerLink", link.name, link.place, round.origin.element)};
    const Id object = round.builder.addSingleton(link.name, origin);
    partners_[&link] = {object, round.builder.addAgent(round.model().objects[object].name, origin), origin.element};
  }
  findCallers(*round.process.root, nullptr);
}

void Partners::findCallers(const Activity& activity, const Activity* thread) {
  if (activity.kind == Activity::Kind::Invoke) {
    callers_[{activity.exchange.partnerLink, activity.exchange.operation}].insert(thread);
  }
  forEachChild(activity, [&](const Activity& child) {
    findCallers(child, activity.kind == Activity::Kind::Flow ? &child : thread);
  });
}

Origin Partners::operationOrigin(const Exchange& exchange) {
  const Place& place = exchange.partnerLink->place;
  const Id element = round_.builder.addElement("operation", exchange.operation->name, place,
                                               partners_.at(exchange.partnerLink).element);
  round_.model().outline[element].attributes = {{"portType", exchange.operation->portType}};
  return {place, element};
}

std::vector<Store*> Partners::answerRecords(const Exchange& exchange, const std::string& prefix, const Origin& origin) {
  const xml::Operation& operation = *exchange.operation;
  const Id object = partners_.at(exchange.partnerLink).object;
  std::vector<Store*> records;
  if (operation.output != nullptr) {
    records.push_back(&round_.pieces.record(*operation.output, prefix, object, origin));
    for (const xml::Operation::Fault& fault : operation.faults) {
      records.push_back(&round_.pieces.record(*fault.message, prefix + "." + fault.name.local, object, origin));
    }
  }
  return records;
}

Partners::Inbound& Partners::inbound(const Exchange& exchange) {
  Inbound*& found = inboundByKey_[{exchange.partnerLink, exchange.operation}];
  if (found != nullptr) {
    return *found;
  }
  if (!inboxSort_) {
    inboxSort_ = round_.builder.addEnumeration("Inbox", {"closed", "open", "full"});
  }
  const Id object = partners_.at(exchange.partnerLink).object;
  const std::string name = portName(exchange);
  found = &inbound_.emplace_back(Inbound{.exchange = exchange, .origin = operationOrigin(exchange)});
  found->channel = round_.builder.addField(object, name + " channel", *inboxSort_, {found->origin.place});
  found->request = &round_.pieces.record(*exchange.operation->input, "sent." + name, object, found->origin);
  found->replies = answerRecords(exchange, "received." + name, found->origin);
  if (exchange.operation->output != nullptr) {
    found->unanswered = round_.builder.addField(round_.object, exchange.partnerLink->name + "." + name + " unanswered",
                                                Sort::boolean(), {found->origin.place});
  }
  return *found;
}

/// The operation's name, unless the link's other role has used it.
std::string Partners::portName(const Exchange& exchange) {
  return partners_.at(exchange.partnerLink).portNames.take(exchange.operation->name);
}

Partners::Outbound& Partners::outbound(const Exchange& exchange) {
  Outbound*& found = outboundByKey_[{exchange.partnerLink, exchange.operation}];
  if (found == nullptr) {
    found = &outbound_.emplace_back(
        Outbound{.name = portName(exchange), .exchange = exchange, .origin = operationOrigin(exchange)});
    found->request = &round_.pieces.record(*exchange.operation->input, "received." + found->name,
                                           partners_.at(exchange.partnerLink).object, found->origin);
    found->answers = answerRecords(exchange, "sent." + found->name, found->origin);
  }
  return *found;
}

Partners::Line& Partners::line(Outbound& port, Id thread) {
  const auto [entry, isNew] = port.lines.try_emplace(thread);
  if (!isNew) {
    return entry->second;
  }
  const Exchange& exchange = port.exchange;
  if (!port.lineSort) {
    std::vector<std::string> states = {"idle", "asked", "answered"};
    for (const xml::Operation::Fault& fault : exchange.operation->faults) {
      states.push_back(fault.name.local);
    }
    port.lineSort = round_.builder.addEnumeration(exchange.partnerLink->name + "." + port.name + " call", states);
  }
  // With several lines, the last message sent need not be the one that this line holds.
  const bool isOnly = callers_.at({exchange.partnerLink, exchange.operation}).size() == 1;
  const std::string name = port.name + " channel" + (isOnly ? "" : " " + std::to_string(port.lines.size()));
  entry->second = {
      round_.builder.addField(partners_.at(exchange.partnerLink).object, name, *port.lineSort, {port.origin.place}),
      isOnly ? port.answers : answerRecords(exchange, name + " holds", {port.origin.place})};
  return entry->second;
}

void Partners::clearOthers(Transaction& transaction, const std::vector<Store*>& records, std::size_t index) const {
  for (Store* record : records) {
    if (record != records[index]) {
      Contents(transaction, round_.schemas).clear(*record);
    }
  }
}

Expr Partners::owesReply() const {
  std::vector<Expr> open;
  open.reserve(inbound_.size());
  for (const Inbound& port : inbound_) {
    open.push_back(port.unanswered.value_or(Expr::boolean(false)));
  }
  return anyOf(open);
}

void Partners::addRule(const Exchange& exchange, const Origin& origin, const Event& happening, const Expr& guard,
                       const Transaction& transaction) {
  Rule rule{.name = exchange.partnerLink->name + " " + happening.name + "s",
            .agent = partners_.at(exchange.partnerLink).agent,
            .guard = guard,
            .events = {happening},
            .origin = origin};
  for (const Expr& argument : happening.arguments) {
    rule.name += " " + argument.value().string();
  }
  transaction.fill(rule);
  round_.builder.addRule(std::move(rule));
}

void Partners::addSending(const Inbound& port) {
  using State = Inbound::State;
  Transaction transaction = round_.begin();
  Contents(transaction, round_.schemas).chooseMessage(*port.request);
  transaction.write(port.channel, port.state(State::Full));
  for (const auto& [waiting, rival] : port.rivals) {
    transaction.write(rival->channel,
                      ifThenElse(waiting, rival->state(State::Closed), transaction.read(rival->channel)));
  }
  addRule(port.exchange, port.origin, event("send", {port.exchange.operation->name}), port.is(State::Open),
          transaction);
}

void Partners::addAnswering(const Outbound& port, const Line& line) {
  const xml::Operation& operation = *port.exchange.operation;
  for (std::size_t index = 0; index < port.answers.size(); ++index) {
    Transaction transaction = round_.begin();
    Contents contents(transaction, round_.schemas);
    contents.chooseMessage(*port.answers[index]);
    clearOthers(transaction, port.answers, index);
    if (line.answers != port.answers) {
      contents.copyMessage(*line.answers[index], *port.answers[index]);
      clearOthers(transaction, line.answers, index);
    }
    transaction.write(line.channel, line.answered(index));
    const Event answer = index == 0 ? event("answer", {operation.name})
                                    : event("answer", {operation.name, operation.faults[index - 1].name.local});
    addRule(port.exchange, port.origin, answer, equal(line.channel, line.asked()), transaction);
  }
}

void Partners::finish() {
  for (const Inbound& port : inbound_) {
    addSending(port);
  }
  for (const Outbound& port : outbound_) {
    for (const auto& [thread, each] : port.lines) {
      addAnswering(port, each);
    }
  }
  for (const PartnerLink& link : round_.process.partnerLinks) {
    const Partner& partner = partners_.at(&link);
    round_.builder.observeWhole(partner.agent, partner.object);
    round_.builder.observeWhole(round_.agent, partner.object);
  }
}

} // namespace lowerc::bpel
