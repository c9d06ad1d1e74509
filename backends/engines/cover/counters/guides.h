// What orders a forward search. A guide never drops a marking, so it cannot affect a verdict.
#pragma once

#include "backends/engines/cover/counters/state_equation.h"

#include <memory>

namespace lowerc::backends::counters {

class Guide {
public:
  virtual ~Guide() = default;

  /// Prepares for the successors of a marking. False if it has to be called again to finish.
  virtual bool study(const Vector& marking) = 0;
  /// The lower, the sooner. `transition` is `none` for a start, and else leads there from the marking last studied.
  virtual float rank(const Vector& marking, ir::Id transition, int depth) = 0;

  virtual std::uint64_t work() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual std::string name() const = 0;
};

/// Breadth first, except that a marking goes before all others if it is the first with so many of the targets' tokens
/// to mark some two places together.
std::unique_ptr<Guide> noveltyGuide(const Net& net);
/// Nearest first, by the number of steps that the state equation needs to cover a target.
std::unique_ptr<Guide> distanceGuide(const Net& net, const StateEquation& equation);

} // namespace lowerc::backends::counters
