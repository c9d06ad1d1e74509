#include "passes/optimise/retracing.h"

#include "ir/diagnostics.h"

namespace lowerc::passes {

using namespace ir;

Retracing::Retracing(const Model& model, const Trace& trace, const Take& take)
    : interpreter_(model), trace_{trace.start, {}, {}, trace.monitor, trace.monitorArguments},
      endsStuck_(trace.loopStart == trace.steps.size()) {
  const std::optional<State> initial = interpreter_.start(trace.start);
  if (!initial) {
    throw Error(code::internal, {}, "a trace of an optimised model starts where the model before cannot");
  }
  states_.push_back(*initial);
  const std::size_t stem = trace.loopStart.value_or(trace.steps.size());
  isLost_ = !takeAll(trace, 0, stem, take);
  if (!isLost_ && stem < trace.steps.size()) {
    closeLoop(trace, stem, take);
  }
}

bool Retracing::takeAll(const Trace& trace, std::size_t first, std::size_t end, const Take& take) {
  return std::all_of(trace.steps.begin() + first, trace.steps.begin() + end,
                     [&](const Step& step) { return take(*this, step); });
}

void Retracing::closeLoop(const Trace& trace, std::size_t first, const Take& take) {
  constexpr std::size_t mostRounds = 16;
  std::vector<std::size_t> starts;
  while (starts.size() < mostRounds) {
    starts.push_back(length());
    if (!takeAll(trace, first, trace.steps.size(), take)) {
      isLost_ = true;
      return;
    }
    const auto same =
        std::find_if(starts.begin(), starts.end(), [&](std::size_t at) { return states_[at] == state(); });
    if (same == starts.end()) {
      continue;
    }
    // The states may have come to agree earlier than at the start of a round.
    std::size_t start = *same;
    for (; start > starts.front() && states_[start - 1] == states_[length() - 1]; --start) {
      goBackTo(length() - 1);
    }
    trace_.loopStart = start;
    return;
  }
  goBackTo(starts[1]);
  trace_.loopStart = starts.front();
}

bool Retracing::fire(const Step& step) {
  std::optional<Outcome> outcome = interpreter_.fire(state(), step);
  if (outcome) {
    trace_.steps.push_back(step);
    states_.push_back(std::move(outcome->state));
  } else {
    refused_ = step;
  }
  return outcome.has_value();
}

void Retracing::goBackTo(std::size_t length) {
  trace_.steps.resize(length);
  states_.resize(length + 1);
}

Trace Retracing::finish() const {
  Trace trace = trace_;
  if (isLost_) {
    trace.steps.push_back(refused_);
    return trace;
  }
  trace.loopStart = endsStuck_ ? length() : trace.loopStart;
  return trace;
}

} // namespace lowerc::passes
