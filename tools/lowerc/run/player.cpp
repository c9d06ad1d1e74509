#include "tools/lowerc/run/player.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::driver {

using namespace ir;
using backends::Taint;
using backends::Undecided;
using scenario::eventText;
using scenario::Port;
using scenario::Statement;
using Kind = Statement::Kind;

Player::Player(const scenario::Scenario& scenario, const scenario::Ports& ports, backends::Simulator& simulator)
    : scenario_(scenario), ports_(ports), simulator_(simulator), observer_(simulator, ports) {
  simulator.watch([this](const backends::TakenStep& taken) {
    for (const Observation& seen : observer_.observe(taken)) {
      note(seen);
    }
  });
}

void Player::note(const Observation& seen) {
  unclaimed_.push_back(seen);
  if (seen.port == nullptr) {
    lastEnding_ = seen;
  }
  if (seen.line.empty()) {
    return;
  }
  // An earlier call on this line was given up.
  calls_.remove_if([&](const Call& call) { return call.invoke.port == seen.port && call.invoke.line == seen.line; });
  Call& call = calls_.emplace_back(Call{seen});
  for (const scenario::StandingAnswer& standing : scenario_.standingAnswers) {
    if (standing.call.port.text != seen.port->name) {
      continue;
    }
    const Comparison comparison = compare(seen, standing.call);
    if (comparison.difference.empty()) {
      call = {seen, &standing.answer, simulator_.now() + standing.delay, comparison.taint};
      return;
    }
  }
}

bool Player::isAwaited(const Call& call) const {
  return llvm::any_of(call.invoke.port->rules, [&](Id rule) {
    return eventText(simulator_.model(), simulator_.model().rules[rule], EventRole::Channel) == call.invoke.line &&
           simulator_.mayFire(rule);
  });
}

void Player::give(const Call& call, const scenario::Message& answer) {
  const Port& port = *call.invoke.port;
  for (const Id id : port.rules) {
    const Rule& rule = simulator_.model().rules[id];
    if (eventText(simulator_.model(), rule, EventRole::Channel) != call.invoke.line ||
        eventText(simulator_.model(), rule, EventRole::PartnerReply, 1) != answer.fault.text) {
      continue;
    }
    const Offer offer = writeMessage(simulator_, id, port.responses.at(answer.fault.text), answer, call.invoke.content);
    if (offer.choice) {
      simulator_.take(*offer.choice);
      return;
    }
    if (!offer.wanted.empty()) {
      throw Undecided(backends::taintedBy(
          "the model has only answers that are correctly correlated, here with " + offer.wanted, answer.port.place));
    }
  }
  throw Undecided(backends::taintedBy("the model has no such answer to the invoke at " + call.invoke.place.str(),
                                      answer.port.place));
}

void Player::settle() {
  while (true) {
    if (simulator_.takeCertainStep()) {
      continue;
    }
    calls_.remove_if([&](const Call& call) { return !isAwaited(call); });
    const auto isDue = [&](const Call& call) {
      return call.answer != nullptr && !call.taint && call.due <= simulator_.now();
    };
    const auto due = llvm::find_if(calls_, isDue);
    if (due == calls_.end()) {
      return;
    }
    const Call call = std::move(*due);
    calls_.erase(due);
    give(call, *call.answer);
  }
}

void Player::requireCertainRest() const {
  Taint taint = simulator_.taintOfRest();
  for (const Call& call : calls_) {
    if (!taint) {
      taint = call.taint;
    }
  }
  if (taint) {
    throw Undecided(taint);
  }
}

bool Player::waitUntil(const std::function<bool()>& isDone, const std::optional<Number>& seconds) {
  const std::optional<Number> limit = seconds ? std::optional(simulator_.now() + *seconds) : std::nullopt;
  for (settle(); !isDone(); settle()) {
    requireCertainRest();
    std::optional<Number> next = simulator_.nextAlarm();
    for (const Call& call : calls_) {
      if (call.answer != nullptr) {
        next = std::min(next.value_or(call.due), call.due);
      }
    }
    if (!next || (limit && *next > *limit)) {
      simulator_.advanceTo(limit.value_or(simulator_.now()));
      return false;
    }
    simulator_.advanceTo(*next);
  }
  return true;
}

std::string Player::describeRest() const {
  std::vector<std::string> awaited;
  for (const Port& port : ports_.all()) {
    if (llvm::any_of(port.rules, [&](Id rule) { return simulator_.mayFire(rule); })) {
      awaited.push_back((port.isInbound ? "" : "an answer to ") + port.name);
    }
  }
  if (simulator_.nextAlarm()) {
    awaited.emplace_back("a timer");
  }
  const std::string waiting = awaited.empty() ? "" : "the process waits for " + join(awaited, " or ");
  if (lastEnding_) {
    return lastEnding_->describe() + (waiting.empty() ? "" : ", and then " + waiting);
  }
  return waiting.empty() ? "the process is stuck" : waiting;
}

void Player::send(const Statement& statement) {
  const Port& port = ports_.named(statement.message.port, true);
  Offer offer;
  const auto isTaken = [&] {
    return llvm::any_of(port.rules, [&](Id rule) {
      const Offer made = writeMessage(simulator_, rule, port.request, statement.message);
      if (made.choice || !made.wanted.empty()) {
        offer = made;
      }
      return made.choice.has_value();
    });
  };
  waitUntil(isTaken, std::nullopt);
  if (offer.choice) {
    simulator_.take(*offer.choice);
    return;
  }
  const std::string why = offer.wanted.empty() ? describeRest() : "the process wants one with " + offer.wanted;
  const bool mayStartAnother = lastEnding_ || !offer.wanted.empty();
  throw Mismatch(
      statement.place,
      "this message is never taken: " + why +
          (mayStartAnother ? "; a further instance needs --bound instances=2, and has the links PROCESS#2.LINK" : ""));
}

void Player::answer(const Statement& statement) {
  const Port& port = ports_.named(statement.message.port, false);
  const auto oldest = [&] {
    return llvm::find_if(calls_, [&](const Call& call) { return call.invoke.port == &port && call.answer == nullptr; });
  };
  if (!waitUntil([&] { return oldest() != calls_.end(); }, std::nullopt)) {
    throw Mismatch(statement.place, "there is no call to answer: " + describeRest());
  }
  const Call call = *oldest();
  calls_.erase(oldest());
  give(call, statement.message);
}

const Port* Player::portOf(const Statement& expectation) const {
  const scenario::Name& name = expectation.message.port;
  return name.text.empty() ? nullptr : &ports_.named(name, expectation.kind == Kind::ExpectReply);
}

Taint Player::expect(const Statement& statement) {
  const Port* port = portOf(statement);
  const auto oldest = [&] {
    return llvm::find_if(unclaimed_, [&](const Observation& seen) { return seen.port == port; });
  };
  if (!waitUntil([&] { return oldest() != unclaimed_.end(); }, statement.seconds)) {
    throw Mismatch(statement.place,
                   (statement.seconds ? "this does not happen in time: " : "this never happens: ") + describeRest());
  }
  const Comparison comparison = compare(*oldest(), statement);
  if (!comparison.difference.empty()) {
    throw Mismatch(statement.place, "instead, " + comparison.difference);
  }
  unclaimed_.erase(oldest());
  return comparison.taint;
}

Taint Player::expectNone(const Statement& statement) {
  const Port* port = portOf(statement);
  const scenario::Message& pattern = statement.message;
  // A bare `no reply` also rules out a fault reply, and `no end` every kind of ending.
  const bool excludesAll = statement.kind == Kind::ExpectEnd ||
                           (statement.kind == Kind::ExpectReply && pattern.fault.text.empty() && pattern.data.empty());
  Taint taint;
  const auto refuseMatches = [&] {
    for (const Observation& seen : unclaimed_) {
      if (seen.port != port) {
        continue;
      }
      const Comparison comparison = excludesAll ? Comparison() : compare(seen, statement);
      if (comparison.fits()) {
        throw Mismatch(statement.place, "instead, " + seen.describe());
      }
      if (comparison.difference.empty()) {
        taint = comparison.taint;
      }
    }
    return false;
  };
  waitUntil(refuseMatches, statement.seconds.value_or(0));
  return taint;
}

Taint Player::play(const Statement& statement) {
  switch (statement.kind) {
  case Kind::Send:
    send(statement);
    return nullptr;
  case Kind::Answer:
    answer(statement);
    return nullptr;
  case Kind::Wait:
    waitUntil([] { return false; }, statement.seconds);
    return nullptr;
  default:
    return statement.isNegated ? expectNone(statement) : expect(statement);
  }
}

void Player::finish() {
  settle();
  for (const Observation& seen : unclaimed_) {
    if (seen.port == nullptr && !seen.fault.empty()) {
      throw Mismatch(scenario_.place, seen.describe() + ", which the scenario does not expect");
    }
  }
  requireCertainRest();
}

} // namespace lowerc::driver
