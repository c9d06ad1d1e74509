#pragma once

#include "backends/engines/cover/common/question.h"
#include "ir/core/diagnostics.h"

namespace lowerc::backends {

/// Which searches take part. Tests try each alone, since the others would hide its faults.
struct CounterPlan {
  bool searchesBackward = true;
  bool followsNovelty = true;
  bool followsDistance = true;
  /// How much work each may do before pairs of places are analysed, which can make a certificate much larger.
  std::uint64_t workBeforePairs = 20'000'000;
};

/// For a model of static objects whose cells are finite or counters; docs/spec.md says what its rules may do. Throws an
/// `ir::Error` for any other. Running out of time or memory stops it.
Answer coverCounters(const CoverQuestion& question, ir::Warnings& warnings, const CounterPlan& plan = {});

} // namespace lowerc::backends
