#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/data/contents.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using State = Channel::State;

namespace {

class OpenPartners {
public:
  explicit OpenPartners(const Partners& partners)
      : partners_(partners), instance_(partners.instance()), round_(instance_.round) {}

  void run() {
    for (const Inbound& port : partners_.inbound()) {
      if (instance_.routes.inboxes.contains(port.port)) {
        continue;
      }
      for (const Channel& channel : port.channels) {
        addSending(port, channel);
        if (round_.options.hasUnreliablePartners) {
          addSilence(port, channel);
        }
      }
    }
    for (const Outbound& port : partners_.outbound()) {
      for (const Line& line : llvm::make_second_range(port.lines)) {
        for (std::size_t index = 0; !port.posted && index < port.answers.size(); ++index) {
          addAnswering(port, line, index);
        }
      }
    }
  }

private:
  Rule ruleOf(const Port& port, const Origin& origin, const std::string& verb, const Event& happening) const {
    const Partners::Partner& partner = partners_[port.first];
    Rule rule{.name = round_.model().objects[partner.object].name + " " + verb,
              .agent = partner.agent,
              .events = {happening},
              .origin = origin};
    for (const Expr& argument : happening.arguments) {
      rule.name += " " + argument.value().string();
    }
    return rule;
  }

  void add(Rule rule, const Expr& guard, const Transaction& transaction) {
    rule.guard = guard;
    transaction.fill(rule);
    round_.builder.addRule(std::move(rule));
  }

  void addSending(const Inbound& port, const Channel& channel) {
    Transaction transaction = round_.begin();
    Contents(transaction, instance_.schemas).chooseMessage(*port.request);
    channel.correlations.impose(transaction, *port.request);
    partners_.fillChannel(transaction, port, channel);
    add(ruleOf(port.port, port.origin, "sends", event("send", {port.port.second->name})), channel.is(State::Open),
        transaction);
  }

  void addSilence(const Inbound& port, const Channel& channel) {
    Transaction transaction = round_.begin();
    transaction.write(channel.field, channel.state(State::Barred));
    Rule rule = ruleOf(port.port, port.origin, "never sends", event("silence", {port.port.second->name}));
    // A partner does not see whether it is a callback that the process waits for.
    rule.agent = environment;
    add(std::move(rule), channel.is(State::Open) && anyOf(channel.callbacks), transaction);
  }

  void addAnswering(const Outbound& port, const Line& line, std::size_t index) {
    const xml::Operation& operation = *port.port.second;
    const Answer& answer = port.answers[index];
    Transaction transaction = round_.begin();
    if (answer.message != nullptr) {
      Contents(transaction, instance_.schemas).chooseMessage(*port.records[index]);
    }
    if (!answer.isDeclared && !round_.options.hasUnreliablePartners) {
      const Approximation missing = instance_.schemas.whyUndefined(port.port.first->type.space);
      transaction.approximate(missing + ", so it is not known which faults " + inQuotes(operation.name) +
                                  " can answer with",
                              port.origin.place, missing != xml::missingDefinition());
    }
    if (index == 0) {
      for (const auto& [isWaiting, correlations] : line.correlated) {
        correlations.impose(transaction, *port.records[index], isWaiting);
      }
    }
    partners_.fillLine(transaction, port, line, index);
    Rule rule = ruleOf(port.port, port.origin, "answers", answerEvent(operation, answer));
    rule.events.push_back(event("line", {line.name}));
    add(std::move(rule), equal(line.channel, line.asked()), transaction);
  }

  const Partners& partners_;
  Instance& instance_;
  Round& round_;
};

} // namespace

void addOpenPartners(const Partners& partners) {
  OpenPartners(partners).run();
}

Event answerEvent(const xml::Operation& operation, const Answer& answer) {
  return answer.fault.empty() ? event("answer", {operation.name})
                              : event("answer", {operation.name, answer.fault.local});
}

} // namespace lowerc::bpel
