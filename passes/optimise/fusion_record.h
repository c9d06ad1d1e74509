#pragma once

#include "passes/common/pass.h"
#include "passes/optimise/retracing.h"
#include "passes/optimise/targets.h"

namespace lowerc::passes {

/// What `fuse` has put off, so that its traces can have those steps again. Each is taken only when it is needed.
struct FusionRecord {
  /// A rule of the model before, and the postponed steps that it may need, in the order in which they were put off.
  struct Recipe {
    ir::Id rule = ir::none;
    std::vector<ir::Id> needs;
  };
  /// What a sought condition was before one more step was put off.
  struct Revision {
    ir::Expr condition;
    ir::Id postponed = ir::none;
  };

  ir::Model before;
  /// One for each rule of the result.
  std::vector<Recipe> rules;
  std::vector<Recipe> postponed;
  std::vector<ReachTarget> sought;
  /// For each of those.
  std::vector<std::vector<Revision>> revisions;

  ir::Trace lift(const ir::Trace& trace, const Aim& aim) const;

private:
  bool perform(Retracing& run, const Recipe& recipe, ir::Step step) const;
  bool reach(Retracing& run, ir::Id index, bool triesAnyway) const;
  void halt(Retracing& run) const;
};

} // namespace lowerc::passes
