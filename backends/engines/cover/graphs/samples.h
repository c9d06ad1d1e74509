#pragma once

#include "backends/engines/cover/graphs/preimage.h"
#include "ir/semantics/interpreter.h"

#include <llvm/ADT/BitVector.h>

#include <deque>
#include <random>

namespace lowerc::backends::graphs {

/// States that the reference interpreter has reached, each with the run to it.
class Samples {
public:
  explicit Samples(const Preimages& preimages);

  ir::Id size() const { return ir::countOf(samples_); }
  const Pattern& pattern(ir::Id sample) const { return samples_[sample].pattern; }
  /// The first from `from` on that fits the pattern, or `none`.
  ir::Id find(const Pattern& pattern, ir::Id from = 0) const;
  bool satisfies(ir::Id sample, const ir::Expr& condition) const {
    return ir::evaluate(schema_.model(), samples_[sample].state, condition).truth();
  }
  /// These two give the new sample, or `none` if the start or step is not possible after all.
  ir::Id start(const StartValues& values);
  ir::Id advance(ir::Id sample, const Predecessor& predecessor);
  /// Adds what a seeded random run from the sample meets, within so many tries at a step.
  void wander(ir::Id sample, int tries);

  /// The samples on the way to this one, from the start.
  std::vector<ir::Id> wayTo(ir::Id sample) const;
  ir::Trace traceTo(ir::Id sample) const;

private:
  struct Sample {
    ir::State state;
    Pattern pattern;
    ir::Id parent;
    ir::Step step;
    StartValues start;
  };

  ir::Id add(ir::State state, ir::Id parent, ir::Step step);
  std::optional<ir::Step> randomStep(const ir::State& state);

  const Schema& schema_;
  ir::Interpreter interpreter_;
  std::deque<Sample> samples_;
  /// By class and the cells of an object, with a reference as null or not: the samples that have such an object.
  std::vector<std::map<std::vector<Mask>, llvm::BitVector>> holders_;
  std::mt19937 random_;
};

} // namespace lowerc::backends::graphs
