// Two searches of the configurations: whether targets can be reached, and by which shortest runs.
#pragma once

#include "backends/common/answer.h"
#include "backends/engines/bpa/stores.h"
#include "backends/flat/searches.h"

namespace lowerc::backends::bpa {

struct Reached {
  /// For each target, the instances that can reach it.
  std::vector<Instances> targets;
  /// The shape of an approximate rule that can fire, or `none`.
  ir::Id approximateShape = ir::none;
};

/// Throws `OutOfBudget`.
Reached saturate(Stores& stores, const std::vector<FlatTarget>& targets, const Resources& resources);

/// Counts stop at their largest value.
struct Length {
  /// Steps that have events, and all steps.
  std::uint64_t visible = 0;
  std::uint64_t steps = 0;

  Length operator+(const Length& other) const;
  auto operator<=>(const Length& other) const = default;
};

struct ShortestRun {
  Length length;
  /// If it is too long to be replayed, only its beginning.
  ir::Trace trace;

  bool isCut() const { return trace.steps.size() < length.steps; }
};

/// A run with the fewest visible steps to one of the targets or, with `seeksEach`, to each of them. It is for one of
/// the instances, which must have such runs. A run that ends in several targets is given once. Throws `OutOfBudget`.
std::vector<ShortestRun> shortestRuns(Stores& stores, const std::vector<FlatTarget>& targets,
                                      const Instances& instances, bool seeksEach, const Resources& resources);

} // namespace lowerc::backends::bpa
