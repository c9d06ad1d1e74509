// From a report to an exit status. Nothing here changes a verdict.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/baseline.h"

namespace lowerc::driver {

enum class Status { Success = 0, Violated = 1, BadInput = 2, Undecided = 3 };

class Gate {
public:
  /// Reads the baseline, so that a bad one is refused before the work.
  explicit Gate(const Options& options);

  /// Gives the alerts their fingerprints, and marks those that are accepted. Returns the text of a new baseline, if one
  /// is asked for and `isWhole` says that nothing has cut the work short.
  std::optional<std::string> review(Report& report, bool isWhole) const;
  /// By the alerts that are not accepted.
  Status statusOf(Report& report) const;

private:
  void applySkips(Report& report) const;

  const Options& options_;
  std::optional<Baseline> baseline_;
};

} // namespace lowerc::driver
