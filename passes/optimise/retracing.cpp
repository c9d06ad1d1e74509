#include "passes/optimise/retracing.h"

#include "ir/core/diagnostics.h"

namespace lowerc::passes {

using namespace ir;

/// To copy a state costs much more than a step.
constexpr std::size_t stepsPerCheckpoint = 64;

Retracing::Retracing(const Model& model, const Trace& trace, const Take& take)
    : interpreter_(model), trace_{trace.start, {}, {}, trace.monitor, trace.monitorArguments},
      endsStuck_(trace.loopStart == trace.steps.size()) {
  const std::optional<State> initial = interpreter_.start(trace.start);
  if (!initial) {
    throw Error(code::internal, {}, "a trace of an optimised model starts where the model before cannot");
  }
  state_ = *initial;
  checkpoints_.push_back(state_);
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
        std::find_if(starts.begin(), starts.end(), [&](std::size_t at) { return stateAfter(at) == state_; });
    if (same == starts.end()) {
      continue;
    }
    // The states may have come to agree earlier than at the start of a round.
    std::size_t start = *same;
    for (; start > starts.front() && stateAfter(start - 1) == stateAfter(length() - 1); --start) {
      goBackTo(length() - 1);
    }
    trace_.loopStart = start;
    return;
  }
  goBackTo(starts[1]);
  trace_.loopStart = starts.front();
}

bool Retracing::fire(const Step& step) {
  if (!interpreter_.advance(state_, step)) {
    refused_ = step;
    return false;
  }
  trace_.steps.push_back(step);
  if (length() % stepsPerCheckpoint == 0) {
    checkpoints_.push_back(state_);
  }
  return true;
}

State Retracing::stateAfter(std::size_t length) const {
  State state = checkpoints_[length / stepsPerCheckpoint];
  for (std::size_t index = length - length % stepsPerCheckpoint; index < length; ++index) {
    interpreter_.advance(state, trace_.steps[index]);
  }
  return state;
}

void Retracing::goBackTo(std::size_t length) {
  if (length < trace_.steps.size()) {
    state_ = stateAfter(length);
    trace_.steps.resize(length);
    checkpoints_.resize(length / stepsPerCheckpoint + 1);
  }
}

Trace Retracing::finish() const {
  Trace trace = trace_;
  if (isLost_) {
    trace.steps.push_back(refused_);
    return trace;
  }
  if (endsStuck_) {
    trace.loopStart = length();
  }
  return trace;
}

} // namespace lowerc::passes
