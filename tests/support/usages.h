// Random usages and policies, and their verdicts by bounded enumeration.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::test {

struct RandomPolicy {
  struct Edge {
    int from = 0;
    int to = 0;
    std::string event;
    /// `x`, `y`, `_`, or a named resource in quotes.
    std::vector<std::string> arguments;
    bool needsDifferent = false;
  };

  static constexpr int offending = 2;
  std::vector<Edge> edges;
};

struct RandomUsage {
  /// Its framings are of the policy `p`.
  std::string text;
  /// The same, with the events `opened` and `closed` in the place of each framing's brackets.
  std::string marked;
};

RandomUsage randomUsage(unsigned seed);
RandomPolicy randomPolicy(unsigned seed);
std::string textOf(const RandomPolicy& policy);

struct EnumeratedRuns {
  /// The fewest events of a violation that was found.
  std::optional<std::size_t> shortest;
  /// Whether every run was followed to its end or to a violation.
  bool isComplete = true;
};

/// Runs the usage on the reference interpreter, and reads the policy's definition off each history.
EnumeratedRuns enumerateRuns(const RandomUsage& usage, const RandomPolicy& policy);

} // namespace lowerc::test
