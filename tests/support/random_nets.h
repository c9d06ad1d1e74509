// Random systems of counters, and an oracle for nets that knows nothing of the IR.
#pragma once

#include <cstdint>
#include <string>

namespace lowerc::test {

struct RandomNet {
  /// In mist's format.
  std::string text;
  /// Whether it has no zero test, range or exact target, so that it must be decided.
  bool isMonotone = true;
  /// Whether a run with small counts reaches the target.
  bool reachesTarget = false;
  /// Whether there are no runs but those.
  bool isExhausted = true;
};

/// Has transfers, resets, constants, copies, unguarded decrements and open starts.
RandomNet randomNet(std::uint32_t seed);

/// The IR of a model whose counters stand beside finite cells of every sort, with the query `safe`.
std::string randomCounterModel(std::uint32_t seed);

} // namespace lowerc::test
