#include "frontends/bpel/lower/control/partners.h"

#include "frontends/bpel/lower/data/contents.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using Kind = Activity::Kind;

namespace {

std::vector<Answer> declaredAnswers(const xml::Operation& operation) {
  std::vector<Answer> answers;
  if (operation.output != nullptr) {
    answers.push_back({{}, operation.output});
    for (const xml::Operation::Fault& fault : operation.faults) {
      answers.push_back({fault.name, fault.message});
    }
  }
  return answers;
}

} // namespace

Partners::Partners(Instance& instance) : instance_(instance), round_(instance.round) {
  for (const PartnerLink& link : instance.process.partnerLinks) {
    const Origin origin = round_.outline.of(link, "partnerLink", instance.origin.element);
    const Id object = round_.builder.addSingleton(instance.prefix + link.name, origin);
    const Id agent = instance.routes.given.contains(&link) ? environment : round_.builder.addAgentFor(object, origin);
    partners_[&link] = {object, agent, origin};
  }
  survey(*instance.process.root, false);
}

void Partners::survey(const Activity& activity, bool isReplicated) {
  if (activity.kind == Kind::Invoke) {
    noteInvoke(activity, isReplicated);
  } else if (activity.kind != Kind::Reply) {
    noteInbound(activity.exchange, isReplicated);
  }
  // The scope of an `onEvent` is replicated, but all its copies take from one channel.
  isReplicated = isReplicated || activity.role == Role::EventHandler;
  for (const Branch& branch : activity.branches) {
    noteInbound(branch.exchange, isReplicated);
  }
  isReplicated = isReplicated || (activity.forEach && activity.forEach->isParallel);
  forEachChild(activity, [&](const Activity& child) { survey(child, isReplicated); });
}

void Partners::noteInbound(const Exchange& exchange, bool isReplicated) {
  if (exchange.operation == nullptr) {
    return;
  }
  std::set<const CorrelationSet*> signature;
  for (const Correlation& correlation : exchange.received.correlations) {
    signature.insert(correlation.set);
  }
  Uses& uses = uses_[exchange.port()];
  uses.signatures.insert(signature);
  uses.isReplicated = uses.isReplicated || isReplicated;
}

void Partners::noteInvoke(const Activity& invoke, bool isReplicated) {
  Uses& uses = uses_[invoke.exchange.port()];
  uses.invokes.push_back(&invoke);
  uses.isReplicated = uses.isReplicated || isReplicated;
  if (const Outbox* outbox = instance_.routes.outbox(invoke.exchange.port());
      outbox != nullptr && outbox->callee->engine.releasesCallers) {
    noteRelayedFaults(invoke, *outbox->callee);
  }
  if (!round_.options.hasUnreliablePartners && !invoke.exchange.operation->opaque) {
    return;
  }
  for (const Activity* scope = &invoke; scope != nullptr; scope = scope->parent) {
    for (const Branch& handler : scope->branches) {
      const auto isOfEngine = [&](const CallFault& fault) {
        return fault.isOfEngine && fault.name == handler.faultName;
      };
      if (!handler.faultName.empty() && handler.faultName.space != bpelNamespace &&
          llvm::none_of(invoke.exchange.faults, isOfEngine)) {
        uses.caught.emplace(handler.faultName,
                            handler.faultVariable != nullptr ? handler.faultVariable->message : nullptr);
      }
    }
  }
}

void Partners::noteRelayedFaults(const Activity& invoke, const Process& callee) {
  std::vector<Answer>& relayed = uses_[invoke.exchange.port()].relayed;
  const auto add = [&](const xml::QName& name, const xml::Message* message) {
    const auto isIt = [&](const Answer& each) { return each.fault == name && each.message == message; };
    if (llvm::none_of(relayed, isIt) && llvm::none_of(declaredAnswers(*invoke.exchange.operation), isIt)) {
      relayed.push_back({name, message, false, true});
    }
  };
  add(undeclaredFault, nullptr);
  for (const CallFault& fault : invoke.exchange.faults) {
    add(fault.name, fault.message);
  }
  for (const Branch* handler : faultHandlersAround(invoke)) {
    add(handler->faultName.empty() ? undeclaredFault : handler->faultName,
        handler->faultVariable != nullptr ? handler->faultVariable->message : nullptr);
  }
  forEachActivity(*callee.root, [&](const Activity& each) {
    if (each.faultName == rollbackFault && callee.joinsTransaction) {
      add(rollbackFault, nullptr);
    }
  });
}

std::vector<Answer> Partners::undeclaredFaults(const Port& port) const {
  const xml::Operation& operation = *port.second;
  const bool isUnreliable = round_.options.hasUnreliablePartners && instance_.routes.outbox(port) == nullptr;
  if (operation.output != nullptr && !uses_.at(port).relayed.empty()) {
    return uses_.at(port).relayed;
  }
  if (!isUnreliable && (!operation.opaque || operation.output == nullptr || !port.first->mayHaveUnknownFaults)) {
    return {};
  }
  std::vector<Answer> faults = {{undeclaredFault, nullptr, false}};
  for (const auto& [name, message] : uses_.at(port).caught) {
    const auto isIt = [&name = name](const xml::Operation::Fault& declared) { return declared.name == name; };
    if (llvm::none_of(operation.faults, isIt)) {
      faults.push_back({name, operation.output != nullptr ? message : nullptr, false});
    }
  }
  return faults;
}

Store& Partners::record(const Port& port, const xml::Message& message, const std::string& name, const Origin& origin) {
  Store& made = round_.pieces.record(message, name, partners_.at(port.first).object, origin);
  made.isSeenByPartner = true;
  return made;
}

std::vector<Store*> Partners::records(const Port& port, const std::vector<Answer>& answers, const std::string& prefix,
                                      const Origin& origin) {
  UniqueNames names;
  std::vector<Store*> made;
  for (const Answer& answer : answers) {
    const std::string name = names.take(prefix + (answer.fault.empty() ? "" : "." + answer.fault.local));
    made.push_back(answer.message != nullptr ? &record(port, *answer.message, name, origin) : nullptr);
  }
  return made;
}

PortData Partners::declare(const Port& port, bool isInbound, const std::vector<Answer>& answers, bool isPosted) {
  const auto& [link, operation] = port;
  Partner& partner = partners_.at(link);
  PortData made{port, round_.outline.of(port, partner.origin.element), partner.portNames.take(operation->name)};
  const std::string request = (isInbound ? "sent." : "received.") + made.name;
  const std::string response = (isInbound ? "received." : "sent.") + made.name;
  // The operations of an abstract process can all be called `opaque`. That name then means the first.
  if (round_.model().findPort(partner.object, operation->name, isInbound) == nullptr) {
    round_.model().ports.push_back({partner.object, operation->name, isInbound, request, response});
  }
  made.request = &record(port, *operation->input, request, made.origin);
  made.answers = answers;
  made.records = records(port, answers, response, made.origin);
  if (isPosted) {
    made.posted = round_.builder.addField(partner.object, made.name + " posted", round_.callerSort(), {link->place});
  }
  return made;
}

Inbound& Partners::inbound(const Port& port) {
  return *getOrCreate(inboundByPort_, port, [&] {
    const bool isPosted = instance_.routes.inboxes.contains(port) && isTwoWay(port);
    return &inbound_.emplace_back(Inbound{declare(port, true, declaredAnswers(*port.second), isPosted)});
  });
}

Channel& Partners::channel(const Exchange& exchange, const Activity* scope) {
  const Correlations correlations(exchange.received, instance_.variables, scope);
  const int linkCopy = instance_.variables.linkCopies[exchange.partnerLink];
  Channel*& found = channels_[{exchange.port(), linkCopy, correlations.signature()}];
  if (found != nullptr) {
    return *found;
  }
  Inbound& port = inbound(exchange.port());
  const Id object = partners_.at(exchange.partnerLink).object;
  const Origin hidden{port.origin.place};
  const bool isOnly = uses_.at(port.port).hasOneChannel();
  const std::string name = port.name + " channel" + (isOnly ? "" : " " + std::to_string(port.channels.size() + 1));
  const Sort sort = round_.enumeration("Inbox", {"closed", "open", "full", "ambiguous", "barred"});
  // With several channels, the last message sent need not be the one that this one holds.
  Store* message = isOnly ? port.request : &record(port.port, *exchange.operation->input, name + " holds", hidden);
  found = &port.channels.emplace_back(
      Channel{round_.builder.addField(object, name, sort, hidden), message, correlations, linkCopy});
  if (port.posted) {
    found->caller = round_.builder.addField(object, name + " caller", round_.callerSort(), hidden);
  }
  return *found;
}

Outbound& Partners::outbound(const Port& port) {
  return *getOrCreate(outboundByPort_, port, [&] {
    std::vector<Answer> answers = declaredAnswers(*port.second);
    if (isTwoWay(port)) {
      llvm::append_range(answers, undeclaredFaults(port));
    }
    return &outbound_.emplace_back(Outbound{declare(port, false, answers, instance_.routes.outbox(port) != nullptr)});
  });
}

Line& Partners::line(Outbound& port, Id thread, const Activity& invoke) {
  const Uses& uses = uses_.at(port.port);
  const auto isHandled = [](const CallFault& each) { return each.isOfEngine && each.isCaught; };
  const bool mayBeGivenUp = port.posted && llvm::any_of(invoke.exchange.faults, isHandled);
  const int site = mayBeGivenUp ? static_cast<int>(llvm::find(uses.invokes, &invoke) - uses.invokes.begin()) : none;
  const bool isFirst = llvm::none_of(port.lines, [&](const auto& each) { return each.first.first == thread; });
  const auto [entry, isNew] = port.lines.try_emplace({thread, site});
  Line& line = entry->second;
  if (!isNew) {
    return line;
  }
  std::vector<std::string> states = {"idle", "asked"};
  for (const Answer& answer : port.answers) {
    states.push_back(answer.fault.empty() ? "answered" : answer.fault.local);
  }
  const Id object = partners_.at(port.port.first).object;
  const std::string qualified = round_.model().objects[object].name + "." + port.name;
  const Origin hidden{port.origin.place};
  // Where lines can be busy at once, the last message sent need not be the one that this line holds.
  const bool isAlone = thread == instance_.object || (uses.invokes.size() == 1 && !uses.isReplicated);
  const std::string suffix = " channel" + (isAlone && isFirst ? "" : " " + std::to_string(port.lines.size()));
  line.name = qualified + suffix;
  line.channel =
      round_.builder.addField(object, port.name + suffix, round_.enumeration(qualified + " call", states), hidden);
  line.records = isAlone ? port.records : records(port.port, port.answers, port.name + suffix + " holds", hidden);
  if (port.posted) {
    line.number = ++round_.callers;
    round_.pieces.measureAtLeast("callers", line.number);
  }
  return line;
}

void Partners::clearOthers(Transaction& transaction, const std::vector<Store*>& records, std::size_t index) const {
  for (Store* record : records) {
    if (record != nullptr && record != records[index]) {
      Contents(transaction, instance_.schemas).clear(*record);
    }
  }
}

void Partners::fillChannel(Transaction& transaction, const Inbound& port, const Channel& channel) const {
  using State = Channel::State;
  if (channel.message != port.request) {
    Contents(transaction, instance_.schemas).copyMessage(*channel.message, *port.request);
  }
  std::vector<Expr> alsoMatching;
  for (const Channel& other : port.channels) {
    if (&other != &channel && other.linkCopy == channel.linkCopy && other.hasCompany && channel.hasCompany) {
      alsoMatching.push_back(other.is(State::Open) && other.correlations.match(transaction, *port.request));
    }
  }
  for (const auto& [waiting, rival] : channel.rivals) {
    transaction.write(rival->field, ifThenElse(waiting, rival->state(State::Barred), transaction.read(rival->field)));
  }
  transaction.write(channel.field,
                    ifThenElse(anyOf(alsoMatching), channel.state(State::Ambiguous), channel.state(State::Full)));
}

void Partners::fillLine(Transaction& transaction, const Outbound& port, const Line& line, std::size_t index) const {
  clearOthers(transaction, port.records, index);
  if (line.records != port.records) {
    if (port.records[index] != nullptr) {
      Contents(transaction, instance_.schemas).copyMessage(*line.records[index], *port.records[index]);
    }
    clearOthers(transaction, line.records, index);
  }
  transaction.write(line.channel, line.answered(index));
}

void Partners::observe() {
  for (const PartnerLink& link : instance_.process.partnerLinks) {
    const Partner& partner = partners_.at(&link);
    if (partner.agent != environment) {
      round_.builder.observeWhole(partner.agent, partner.object);
    }
    round_.builder.observeWhole(instance_.agent, partner.object);
  }
}

} // namespace lowerc::bpel
