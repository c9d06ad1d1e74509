#include "tools/lowerc/run/observer.h"

namespace lowerc::driver {

using namespace ir;
using backends::Happening;
using Kind = scenario::Statement::Kind;

namespace {

std::string textAt(const Happening* event, std::size_t index) {
  const bool isText = event != nullptr && index < event->arguments.size() && event->arguments[index].value.isString();
  return isText ? event->arguments[index].value.string() : "";
}

std::optional<backends::Estimate> firstArgument(const Happening* event) {
  return event != nullptr && !event->arguments.empty() ? std::optional(event->arguments.front()) : std::nullopt;
}

Comparison compareFaultData(const Observation& seen, const scenario::Statement& expectation) {
  if (expectation.faultData) {
    return seen.faultData ? compare("its data", *seen.faultData, Op::Equal, *expectation.faultData)
                          : Comparison{"it carries nothing"};
  }
  return {expectation.carriesNothing && seen.faultData ? "it carries data" : ""};
}

Comparison withOccasion(Comparison comparison, const Observation& seen) {
  if (!comparison.difference.empty()) {
    comparison.difference += " when " + seen.describe();
  }
  return comparison;
}

} // namespace

std::string Observation::describe() const {
  std::string text;
  switch (kind) {
  case Kind::ExpectReply:
    text = "the process replies to " + port->name + (fault.empty() ? "" : " with the fault " + fault);
    break;
  case Kind::ExpectInvoke:
    text = "the process invokes " + port->name;
    break;
  case Kind::ExpectFault:
    text = "the fault " + fault + " leaves the process";
    break;
  case Kind::ExpectExit:
    text = "the process exits" + (fault.empty() ? "" : " on the fault " + fault);
    break;
  default:
    return "the process ends";
  }
  return text + (place ? " at " + place.str() : "") + (explanation.empty() ? "" : " (" + explanation + ")");
}

Comparison compare(const Observation& seen, const scenario::Message& pattern) {
  if (seen.fault != pattern.fault.text) {
    return {seen.describe() + (seen.fault.empty() ? " without a fault" : "")};
  }
  Comparison all = compare(seen.content, pattern.data);
  if (pattern.address) {
    all.add(compare("the address", seen.address, Op::Equal, *pattern.address));
  }
  return withOccasion(all, seen);
}

Comparison compare(const Observation& seen, const scenario::Statement& expectation) {
  if (seen.port != nullptr) {
    return compare(seen, expectation.message);
  }
  if (seen.kind != expectation.kind ||
      (seen.kind == Kind::ExpectFault && seen.fault != expectation.message.fault.text)) {
    return {seen.describe()};
  }
  return withOccasion(compareFaultData(seen, expectation), seen);
}

std::vector<Observation> Observer::observe(const backends::TakenStep& taken) {
  const Rule& rule = simulator_.model().rules[taken.outcome.step.rule];
  std::vector<Observation> all;
  for (const std::optional<Observation>& each : {message(taken, rule), ending(taken, rule)}) {
    if (each) {
      all.push_back(*each);
    }
  }
  return all;
}

std::optional<Observation> Observer::message(const backends::TakenStep& taken, const Rule& rule) const {
  const Happening* reply = find(taken, EventRole::Reply);
  const Happening* event = reply != nullptr ? reply : find(taken, EventRole::Send);
  const scenario::Port* port = event != nullptr ? ports_.find(rule, textAt(event, 0), reply != nullptr) : nullptr;
  if (port == nullptr) {
    return std::nullopt;
  }
  Observation seen{reply != nullptr ? Kind::ExpectReply : Kind::ExpectInvoke, rule.origin.place, port,
                   textAt(reply, 1)};
  const auto response = port->responses.find(seen.fault);
  seen.content =
      readMessage(simulator_, reply != nullptr && response != port->responses.end() ? response->second : port->request);
  seen.address = firstArgument(find(taken, EventRole::Address)).value_or(seen.address);
  seen.line = textAt(find(taken, EventRole::Channel), 0);
  return seen;
}

std::optional<Observation> Observer::ending(const backends::TakenStep& taken, const Rule& rule) {
  const Happening* unhandled = find(taken, EventRole::Unhandled);
  const bool exits = find(taken, EventRole::Exit) != nullptr;
  const bool ends = find(taken, EventRole::End) != nullptr;
  bool& isFailing = failing_[rule.agent];
  if (unhandled != nullptr || exits) {
    isFailing = !ends;
    return Observation{exits ? Kind::ExpectExit : Kind::ExpectFault,
                       rule.origin.place,
                       nullptr,
                       textAt(unhandled, 0),
                       textAt(unhandled, 1),
                       firstArgument(find(taken, EventRole::FaultData))};
  }
  if (!ends || std::exchange(isFailing, false)) {
    return std::nullopt;
  }
  return Observation{Kind::ExpectEnd, rule.origin.place};
}

} // namespace lowerc::driver
