#pragma once

#include "backends/engines/bpa/summaries.h"

namespace lowerc::backends::bpa {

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

/// A run with the fewest visible steps to one of the targets, for one of the instances, which must have such a run.
/// Throws `OutOfBudget`.
ShortestRun shortestRun(Stores& stores, const std::vector<Target>& targets, const Instances& instances,
                        const Resources& resources);
/// The same for each of the targets, which must all have one. A run that ends in several is given once.
std::vector<ShortestRun> runsToEach(Stores& stores, const std::vector<Target>& targets, const Instances& instances,
                                    const Resources& resources);

} // namespace lowerc::backends::bpa
