#pragma once

#include "backends/common/answer.h"
#include "tools/lowerc/report/report.h"
#include "tools/lowerc/run/walker.h"

namespace lowerc::driver {

struct Replayed {
  /// `Violated` if the model cannot take a step of the trace, and `Unknown` if no way was found.
  Verdict verdict = Verdict::Holds;
  std::string reason;
  /// Nothing if the model cannot start as the trace does.
  std::optional<ir::State> initial;
  /// As far as it has come.
  std::vector<Advance> steps;
};

Replayed replaySaved(const Walker& walker, const SourceTrace& saved, const backends::Resources& resources);

} // namespace lowerc::driver
