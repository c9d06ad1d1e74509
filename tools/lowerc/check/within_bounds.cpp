#include "tools/lowerc/check/within_bounds.h"

#include "backends/flat/reachability.h"
#include "passes/abstract/optimistic_completion.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/judge.h"

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// `why` says what has kept the search within the bounds from being complete.
void withdrawBounded(Result& result, const std::string& why) {
  if (result.verdict == Verdict::Bounded) {
    result.verdict = Verdict::Unknown;
    result.reason =
        "a bound is reached, and a violation within the bounds is not ruled out: " + why + "; " + result.reason;
    result.mayHaveMore = true;
  }
}

} // namespace

void refuteWithinBounds(const Prepared& prepared, const EngineReport& report, const Pipeline& pipeline,
                        const Options& options, std::vector<Result>& results) {
  std::vector<Id> open;
  for (Id index = 0; index < countOf(prepared.queries); ++index) {
    const backends::Answer& answer = report.answers[index].answer;
    const Query& query = prepared.selected.queries[index];
    if (answer.verdict == Verdict::Violated && answer.boundRule != none && !query.isProbe &&
        !backends::isAboutReachability(prepared.selected, query) &&
        results[prepared.queries[index]].verdict != Verdict::Violated) {
      open.push_back(index);
    }
  }
  if (open.empty()) {
    return;
  }
  const passes::Transformed& finite = prepared.unoptimised ? *prepared.unoptimised : prepared.made();
  passes::Transformed completed{passes::selectQueries(finite.model, open), finite.lift};
  passes::OptimisticCompletion completion = passes::completeOptimistically(completed.model);
  completed.then(std::move(completion.transformed));
  completed.then(pipeline.optimiseAgain(prepared.selected, completed.model));
  Warnings repeated;
  const EngineReport again = runEngines(completed.model, options, false, repeated);
  const Judge judge(prepared.selected, completed, Judge::Runs::All);
  for (std::size_t position = 0; position < open.size(); ++position) {
    const EngineAnswer& found = again.answers[position];
    Result& result = results[prepared.queries[open[position]]];
    if (found.answer.verdict == Verdict::Holds) {
      if (!completion.losses[position].empty()) {
        withdrawBounded(result, completion.losses[position]);
      }
    } else if (Result refuted = found.sign(judge.judge(open[position], found.answer));
               refuted.verdict == Verdict::Violated) {
      result = std::move(refuted);
    } else {
      withdrawBounded(result, refuted.reason);
    }
  }
}

} // namespace lowerc::driver
