// From a report to what the user gets.
#pragma once

#include "tools/lowerc/process/progress.h"
#include "tools/lowerc/process/workers.h"
#include "tools/lowerc/report/gate.h"

namespace lowerc::driver {

struct Presentation {
  Status status = Status::Success;
  /// The report in the format that is asked for, and what goes to standard error beside it.
  std::string text;
  std::string diagnostics;
  std::optional<std::string> baseline;
};

/// Reviews and formats the report. If that would pass a limit, it takes the traces and pictures out of the report.
Presentation presentWithinLimits(Report& report, const Options& options, const Gate& gate, const Console& console,
                                 ProgressLine& progress);

/// Graphviz keeps to `limits`.
std::string render(Report& report, Status status, const Options& options, const Console& console, const Limits& limits);
std::string diagnosticsBeside(const Report& report, const Options& options, const Console& console);

} // namespace lowerc::driver
