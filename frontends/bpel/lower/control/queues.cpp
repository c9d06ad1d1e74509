// Each operation that one given process invokes on another has a queue. A waiting activity takes the oldest message
// that matches its correlation sets, and a reply goes back on the line that its request came from.
#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/control/threads.h"
#include "frontends/bpel/lower/data/contents.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

template <class Side>
struct End {
  const Partners* partners;
  const Side* port;
};
using Sender = End<Outbound>;
using Receiver = End<Inbound>;

struct Ends {
  std::vector<Sender> senders;
  /// In the order of their instances.
  std::vector<Receiver> receivers;
  bool isCutOff = false;
};

/// A wire has room for a message to each instance that it can start.
int capacityOf(const Ends& ends, int bound) {
  const auto isStartedByWire = [](const Receiver& each) {
    return each.partners->instance().routes.callersLink != nullptr;
  };
  return std::max(bound, static_cast<int>(llvm::count_if(ends.receivers, isStartedByWire)));
}

class Queue {
public:
  Queue(Round& round, const std::string& name, const Ends& ends)
      : round_(round), ends_(ends), name_(name), origin_(ends.senders.front().port->origin),
        operation_(*ends.senders.front().port->port.second),
        schemas_(ends.senders.front().partners->instance().schemas),
        object_(round.builder.addSingleton("queue " + name, {origin_.place})),
        capacity_(capacityOf(ends, round.options.bounds.queue)),
        length_(addField("length", Sort::range(0, capacity_))) {
    for (int position = 1; position <= capacity_; ++position) {
      const std::string slot = "message " + std::to_string(position);
      slots_.push_back(&round.pieces.record(*operation_.input, slot, object_, {origin_.place}));
      if (operation_.output != nullptr) {
        callers_.push_back(addField(slot + " caller", round.callerSort()));
      }
    }
  }

  void addRules() {
    for (const Sender& sender : ends_.senders) {
      addPosting(sender);
    }
    for (std::size_t index = 0; index < ends_.receivers.size(); ++index) {
      for (const Channel& channel : ends_.receivers[index].port->channels) {
        addDelivery(index, channel);
      }
    }
    addInstanceBound();
  }

private:
  Expr addField(const std::string& name, const Sort& sort) const {
    return round_.builder.addField(object_, name, sort, {origin_.place});
  }

  void add(const std::string& verb, const Expr& guard, const Transaction& transaction, const Origin& origin) const {
    round_.addRule(
        {.name = name_ + " " + verb, .guard = guard, .events = {event(verb, {operation_.name})}, .origin = origin},
        transaction);
  }

  void addBound(const Expr& guard, const Bound& why) const {
    round_.builder.addRule({.name = name_ + " reaches a bound", .guard = guard, .bound = why, .origin = origin_});
  }

  Expr holds(std::size_t position) const { return atMost(Expr::number(static_cast<int>(position) + 1), length_); }

  void addPosting(const Sender& sender) {
    const Outbound& port = *sender.port;
    const Expr posted = port.posted.value_or(Expr());
    Transaction transaction = round_.writing(posted, Expr::number(0));
    std::vector<Expr> repeated;
    for (const Line& line : llvm::make_second_range(port.lines)) {
      const Expr isOutstanding = addField(line.name + " outstanding", Sort::boolean());
      const Expr isItsRequest = equal(posted, Expr::number(line.number));
      repeated.push_back(isItsRequest && isOutstanding);
      transaction.write(isOutstanding, isOutstanding || isItsRequest);
      const Expr isAwaited = equal(line.channel, line.asked()) && !isItsRequest;
      addReplies(sender, line, isOutstanding, isAwaited);
      for (const Receiver& receiver : ends_.receivers) {
        addRelayedFaults(sender, line, isOutstanding, isAwaited, receiver);
      }
    }
    const Expr canGo = !isBlank(posted) && !anyOf(repeated);
    for (std::size_t position = 0; position < slots_.size(); ++position) {
      Transaction appending = transaction;
      Contents(appending, schemas_).copyMessage(*slots_[position], *port.request);
      appending.write(length_, Expr::number(static_cast<int>(position) + 1));
      if (!callers_.empty()) {
        appending.write(callers_[position], posted);
      }
      add("enqueue", canGo && equal(length_, Expr::number(static_cast<int>(position))), appending, port.origin);
    }
    addBound(canGo && holds(slots_.size() - 1), boundOf("more messages wait for " + name_, "queue", capacity_));
    addBound(anyOf(repeated), {"an invoke of " + name_ + " that was terminated is repeated before its reply has come"});
  }

  /// Which of the caller's answers a reply is. `fault` is empty for the response.
  std::size_t answerTo(const Outbound& caller, const std::string& fault) const {
    for (const std::string& wanted : {fault, std::string("undeclared")}) {
      for (std::size_t index = 0; index < caller.answers.size(); ++index) {
        if (caller.answers[index].fault.local == wanted) {
          return index;
        }
      }
    }
    throw Error(code::invalidDocument, caller.origin.place,
                name_ + " has the fault " + inQuotes(fault) + ", which this process's WSDL does not declare");
  }

  void addReplies(const Sender& sender, const Line& line, const Expr& isOutstanding, const Expr& isAwaited) const {
    const Outbound& caller = *sender.port;
    const Expr number = Expr::number(line.number);
    for (const auto& [partners, callee] : ends_.receivers) {
      const Expr posted = callee->posted.value_or(Expr());
      Transaction transaction = round_.writing(posted, Expr::number(0));
      transaction.write(isOutstanding, Expr::boolean(false));
      add("discard", equal(posted, number) && !isAwaited, transaction, callee->origin);
      for (std::size_t reply = 0; reply < callee->records.size(); ++reply) {
        const std::size_t answer = answerTo(caller, callee->answers[reply].fault.local);
        Transaction carrying = transaction;
        if (caller.records[answer] != nullptr) {
          Contents(carrying, schemas_).copyMessage(*caller.records[answer], *callee->records[reply]);
        }
        sender.partners->fillLine(carrying, caller, line, answer);
        add("return", equal(posted, number) && isAwaited && round_.pieces.bit(*callee->records[reply]->root), carrying,
            caller.origin);
      }
    }
  }

  /// Which of the caller's answers the fault is that has ended the callee. `name` is empty if none has.
  static std::size_t relayedAs(const Outbound& caller, const Process& callee, xml::QName name, const Store* data) {
    const bool isRolledBackAlone = name == rollbackFault && !callee.joinsTransaction;
    if (name.empty() || name == xml::QName{bpelNamespace, "missingReply"} || isRolledBackAlone) {
      name = callee.engine.runtimeFaults.front();
    }
    const bool isOfEngine = llvm::is_contained(callee.engine.runtimeFaults, name);
    for (const xml::QName& wanted : {name, undeclaredFault}) {
      for (const bool withData : {true, false}) {
        const auto found = llvm::find_if(caller.answers, [&](const Answer& each) {
          const bool hasItsData =
              each.message != nullptr &&
              ((isOfEngine && each.message->name == callee.engine.runtimeFaultMessage) ||
               (data != nullptr && data->message != nullptr && data->message->name == each.message->name));
          return each.fault == wanted && (withData ? hasItsData : each.message == nullptr);
        });
        if (found != caller.answers.end()) {
          return found - caller.answers.begin();
        }
      }
    }
    return 0;
  }

  void addRelayedFaults(const Sender& sender, const Line& line, const Expr& isOutstanding, const Expr& isAwaited,
                        const Receiver& receiver) const {
    const Instance& callee = receiver.partners->instance();
    const Outbound& caller = *sender.port;
    if (!callee.process.engine.releasesCallers) {
      return;
    }
    const Expr number = Expr::number(line.number);
    for (const Expr& open : receiver.port->callers) {
      const Expr isAbandoned = callee.hasEnded && equal(open, number);
      Transaction transaction = round_.writing(open, Expr::number(0));
      transaction.write(isOutstanding, Expr::boolean(false));
      add("discard", isAbandoned && !isAwaited, transaction, receiver.port->origin);
      for (std::size_t index = 0; index <= callee.lastFaults.size(); ++index) {
        const auto [name, data] = index > 0 ? callee.lastFaults[index - 1] : std::pair<xml::QName, Store*>();
        const std::size_t answer = relayedAs(caller, callee.process, name, data);
        Transaction carrying = transaction;
        if (Store* record = caller.records[answer]) {
          Contents contents(carrying, schemas_);
          if (data != nullptr && data->message != nullptr && data->message->name == record->message->name) {
            contents.copyMessage(*record, *data);
          } else {
            contents.chooseMessage(*record);
          }
        }
        sender.partners->fillLine(carrying, caller, line, answer);
        const Expr isIt = callee.lastFault ? equal(*callee.lastFault, Expr::number(static_cast<int>(index))) : Expr();
        add("return", isAbandoned && isAwaited && isIt, carrying, caller.origin);
      }
    }
  }

  static Expr isListening(const Channel& channel) {
    return channel.is(Channel::State::Open) && anyOf(channel.listeners);
  }

  /// That an instance which exists already waits for this very message.
  Expr isExpected(Transaction& transaction, Store& message) const {
    std::vector<Expr> ways;
    for (const auto& [partners, port] : ends_.receivers) {
      for (const Channel& channel : port->channels) {
        if (!channel.correlations.empty() || !channel.createsInstance) {
          ways.push_back(partners->instance().isCreated() && isListening(channel) &&
                         channel.correlations.match(transaction, message));
        }
      }
    }
    return anyOf(ways);
  }

  /// Instances are created in order, and only for a message that none of them waits for.
  Expr isOpenTo(std::size_t receiver, Transaction& transaction, Store& message) const {
    return ends_.receivers[receiver].partners->instance().isCreated() ||
           (ends_.receivers[receiver - 1].partners->instance().isCreated() && !isExpected(transaction, message));
  }

  void addDelivery(std::size_t receiver, const Channel& channel) const {
    const auto& [partners, port] = ends_.receivers[receiver];
    // A needless test of the order would keep the instances from being interchangeable.
    const bool waitsItsTurn = channel.createsInstance && receiver > 0;
    const bool takesAny = channel.correlations.empty() && !waitsItsTurn;
    Transaction testing = round_.begin();
    Expr isReached = isListening(channel);
    for (std::size_t position = 0; position < (takesAny ? 1 : slots_.size()); ++position) {
      Store& message = *slots_[position];
      const Expr matches = channel.correlations.match(testing, message) &&
                           (waitsItsTurn ? isOpenTo(receiver, testing, message) : Expr());
      Transaction transaction = testing;
      Contents(transaction, schemas_).copyMessage(*port->request, message);
      if (channel.caller) {
        transaction.write(*channel.caller, callers_[position]);
      }
      partners->fillChannel(transaction, *port, channel);
      remove(position, transaction);
      add("deliver", isReached && holds(position) && matches, transaction, port->origin);
      isReached = isReached && !matches;
    }
  }

  void remove(std::size_t position, Transaction& transaction) const {
    Contents contents(transaction, schemas_);
    for (; position + 1 < slots_.size(); ++position) {
      contents.copyRecord(*slots_[position], *slots_[position + 1]);
      if (!callers_.empty()) {
        transaction.write(callers_[position], callers_[position + 1]);
      }
    }
    contents.clear(*slots_.back());
    if (!callers_.empty()) {
      transaction.write(callers_.back(), Expr::number(0));
    }
    transaction.write(length_, ifThenElse(holds(0), plus(length_, -1), length_));
  }

  void addInstanceBound() const {
    std::vector<Expr> conditions = {holds(0)};
    bool createsInstance = ends_.isCutOff;
    for (const auto& [partners, port] : ends_.receivers) {
      conditions.push_back(partners->instance().isCreated());
      for (const Channel& channel : port->channels) {
        createsInstance = createsInstance || channel.createsInstance;
      }
    }
    if (!createsInstance) {
      return;
    }
    Transaction transaction = round_.begin();
    Rule rule{.name = name_ + " needs another instance",
              .guard = allOf(conditions) && !isExpected(transaction, *slots_.front()),
              .bound = boundOf(name_ + " would start more instances", "instances", round_.options.bounds.instances),
              .origin = origin_};
    round_.addRule(std::move(rule), transaction);
  }

  Round& round_;
  const Ends& ends_;
  std::string name_;
  Origin origin_;
  const xml::Operation& operation_;
  xml::Schemas& schemas_;
  Id object_;
  int capacity_;
  Expr length_;
  std::vector<Store*> slots_;
  std::vector<Expr> callers_;
};

void requireSameKind(const std::string& name, const Ends& ends) {
  const Port& first = ends.receivers.empty() ? ends.senders.front().port->port : ends.receivers.front().port->port;
  for (const Sender& sender : ends.senders) {
    if (isTwoWay(sender.port->port) != isTwoWay(first)) {
      throw Error(code::invalidDocument, sender.port->origin.place,
                  "the processes disagree on whether " + name + " has a reply");
    }
  }
}

} // namespace

void addQueues(Round& round, const std::vector<const Partners*>& instances) {
  std::map<std::string, Ends> queues;
  for (const Partners* partners : instances) {
    const Routes& routes = partners->instance().routes;
    for (const Outbound& port : partners->outbound()) {
      if (const Outbox* outbox = routes.outbox(port.port)) {
        queues[outbox->queue].senders.push_back({partners, &port});
        queues[outbox->queue].isCutOff = outbox->isCutOff;
      }
    }
    for (const Inbound& port : partners->inbound()) {
      if (routes.inboxes.contains(port.port)) {
        queues[routes.inboxes.at(port.port)].receivers.push_back({partners, &port});
      }
    }
  }
  for (const auto& [name, ends] : queues) {
    if (!ends.senders.empty()) {
      requireSameKind(name, ends);
      Queue(round, name, ends).addRules();
    }
  }
}

} // namespace lowerc::bpel
