#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/data/contents.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using State = Channel::State;

namespace {

Rule ruleOf(const Partners& partners, const PortData& port, const std::string& verb, const Event& happening,
            const Expr& guard) {
  const Partners::Partner& partner = partners[port.port.first];
  Rule rule{.name = partners.instance().round.model().objects[partner.object].name + " " + verb,
            .agent = partner.agent,
            .guard = guard,
            .events = {happening},
            .origin = port.origin};
  for (const Expr& argument : happening.arguments) {
    rule.name += " " + argument.value().string();
  }
  return rule;
}

/// With the rule by which an unreliable partner never sends.
void addSending(const Partners& partners, const Inbound& port, const Channel& channel) {
  const Round& round = partners.instance().round;
  const std::string& operation = port.port.second->name;
  Transaction transaction = round.begin();
  Contents(transaction, partners.instance().schemas).chooseMessage(*port.request);
  channel.correlations.impose(transaction, *port.request);
  partners.fillChannel(transaction, port, channel);
  round.addRule(ruleOf(partners, port, "sends", event("send", {operation}), channel.is(State::Open)), transaction);
  if (round.options.hasUnreliablePartners) {
    Rule rule = ruleOf(partners, port, "never sends", event("silence", {operation}),
                       channel.is(State::Open) && anyOf(channel.callbacks));
    // A partner does not see whether it is a callback that the process waits for.
    rule.agent = environment;
    round.addRule(std::move(rule), round.writing(channel.field, channel.state(State::Barred)));
  }
}

void addAnswering(const Partners& partners, const Outbound& port, const Line& line, std::size_t index) {
  const Instance& instance = partners.instance();
  const xml::Operation& operation = *port.port.second;
  const Answer& answer = port.answers[index];
  Transaction transaction = instance.round.begin();
  if (answer.message != nullptr) {
    Contents(transaction, instance.schemas).chooseMessage(*port.records[index]);
  }
  if (!answer.isDeclared && !instance.round.options.hasUnreliablePartners) {
    const Approximation missing = instance.schemas.whyUndefined(port.port.first->type.space);
    transaction.approximate(missing + ", so it is not known which faults " + inQuotes(operation.name) +
                                " can answer with",
                            port.origin.place, missing != xml::missingDefinition());
  }
  if (index == 0) {
    for (const auto& [isWaiting, correlations] : line.correlated) {
      correlations.impose(transaction, *port.records[index], isWaiting);
    }
  }
  partners.fillLine(transaction, port, line, index);
  Rule rule = ruleOf(partners, port, "answers", answerEvent(operation, answer), equal(line.channel, line.asked()));
  rule.events.push_back(event("line", {line.name}));
  instance.round.addRule(std::move(rule), transaction);
}

} // namespace

void addOpenPartners(const Partners& partners) {
  for (const Inbound& port : partners.inbound()) {
    if (!partners.instance().routes.inboxes.contains(port.port)) {
      for (const Channel& channel : port.channels) {
        addSending(partners, port, channel);
      }
    }
  }
  for (const Outbound& port : partners.outbound()) {
    if (port.posted) {
      continue;
    }
    for (const Line& line : llvm::make_second_range(port.lines)) {
      for (std::size_t index = 0; index < port.answers.size(); ++index) {
        addAnswering(partners, port, line, index);
      }
    }
  }
}

Event answerEvent(const xml::Operation& operation, const Answer& answer) {
  return answer.fault.empty() ? event("answer", {operation.name})
                              : event("answer", {operation.name, answer.fault.local});
}

} // namespace lowerc::bpel
