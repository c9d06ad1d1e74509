#include "tools/lowerc/check/no_start.h"

#include "backends/engines/smt/engine.h"
#include "backends/flat/searches.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

void settleIfNoStart(const Model& model, const Options& options, Warnings& warnings, Report& report) {
  const auto hasRun = [](const Result& result) { return result.trace || result.witness; };
  const bool hasSeenState =
      (report.statistics && report.statistics->states > 0) || llvm::any_of(report.results, hasRun);
  if (hasSeenState || !backends::hasNoInitialState(model, options.resources)) {
    return;
  }
  backends::warnOfNoStart(warnings);
  for (const auto& [query, result] : llvm::zip(model.queries, report.results)) {
    if (result.verdict != Verdict::Holds && result.verdict != Verdict::Violated) {
      const bool needsRun = query.monitor() != none && model.monitors[query.monitor()].kind == Monitor::Kind::Goal;
      Result settled{query.name, needsRun ? Verdict::Violated : Verdict::Holds};
      settled.engine = result.engine;
      result = std::move(settled);
    }
  }
}

} // namespace lowerc::driver
