// A naive interpreter of Little-JIL, written from the manual, that shares nothing with the lowering.
#pragma once

#include "tests/support/steps.h"

#include <set>

namespace lowerc::test {

struct StepInstance {
  enum class Phase {
    Posted,
    Starting,
    Working,
    Handling,
    Done,
    Completing,
    Failing,
    Completed,
    Terminated,
    Retracted,
    OptedOut
  };

  int step = 0;
  int id = 0;
  /// The parent's link that it comes from, and which instance of that link it is.
  int link = 0;
  int number = 0;
  Phase phase = Phase::Posted;
  std::vector<StepInstance> children;
  /// The requisite or substep that is next.
  int next = 0;
  /// For each link, how many instances there have been.
  std::map<int, int> made;
  std::set<int> declined;
  bool isHalted = false;
  /// Exceptions that wait for a handler, those that will leave the step, and the continuations that have been earned.
  std::multiset<std::string> raised;
  std::multiset<std::string> leaving;
  std::set<std::string> continuations;
  std::vector<StepInstance> handlers;

  std::strong_ordering operator<=>(const StepInstance& other) const;
  bool operator==(const StepInstance& other) const = default;
};

/// The root, and how many instances have been posted.
using OracleState = std::pair<StepInstance, int>;

/// Each step that can come next: its events as `name(step#instance)` with spaces between, and the state after it.
std::vector<std::pair<std::string, OracleState>> oracleSteps(const JilProcess& process, const OracleState& state);

} // namespace lowerc::test
