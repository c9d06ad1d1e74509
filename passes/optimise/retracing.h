#pragma once

#include "ir/semantics/interpreter.h"

#include <functional>

namespace lowerc::passes {

/// Builds a run of the model that a pass was given, alongside a trace of its result.
class Retracing {
public:
  /// Takes what corresponds to one step of the trace, and returns whether it could.
  using Take = std::function<bool(Retracing&, const ir::Step&)>;

  /// A loop is repeated until the state at its start comes back, since it may differ in what the pass has dropped.
  Retracing(const ir::Model& model, const ir::Trace& trace, const Take& take);

  const ir::State& state() const { return state_; }
  std::size_t length() const { return trace_.steps.size(); }
  bool isStuck() const { return interpreter_.isStuck(state()); }
  bool hasLoop() const { return trace_.loopStart.has_value(); }
  /// Whether a step could not be taken, as happens where a later pass has added runs.
  bool isLost() const { return isLost_; }
  /// Returns whether the step is possible.
  bool fire(const ir::Step& step);
  void goBackTo(std::size_t length);

  /// One that is lost ends with that step, so that it does not replay.
  ir::Trace finish() const;

private:
  ir::State stateAfter(std::size_t length) const;
  bool takeAll(const ir::Trace& trace, std::size_t first, std::size_t end, const Take& take);
  void closeLoop(const ir::Trace& trace, std::size_t first, const Take& take);

  ir::Interpreter interpreter_;
  ir::Trace trace_;
  ir::State state_;
  /// The initial state, and then that after every so many steps.
  std::vector<ir::State> checkpoints_;
  bool endsStuck_;
  bool isLost_ = false;
  /// The latest step that was not possible.
  ir::Step refused_;
};

} // namespace lowerc::passes
