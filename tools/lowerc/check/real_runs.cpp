#include "tools/lowerc/check/real_runs.h"

#include "passes/abstract/abstract_data.h"
#include "passes/common/select.h"
#include "passes/optimise/slice.h"
#include "tools/lowerc/check/engines.h"
#include "tools/lowerc/check/exact_part.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/check/merging.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Nothing if the samples are too many.
std::optional<passes::Transformed> sampled(const Model& selected, const Pipeline& pipeline, bool takesExactParts) try {
  const passes::Bounds bounds = pipeline.keeping(Pipeline::Keeps::StackToDepth).bounds();
  passes::Transformed real = passes::runPasses(selected, passes::structuralPasses(selected, bounds));
  real.then(passes::slice(real.model));
  if (takesExactParts) {
    if (!hasGuesses(real.model)) {
      return std::nullopt;
    }
    real.then(passes::slice(exactPartOf(real.model)));
  }
  real.then(passes::sampleData(real.model));
  real.model = passes::withoutApproximateRules(std::move(real.model));
  return real;
} catch (const Error& error) {
  if (error.diagnostic().code == code::internal) {
    throw;
  }
  return std::nullopt;
}

} // namespace

void searchRealRuns(const Model& model, const std::vector<Id>& queries, const Options& options,
                    const Pipeline& pipeline, std::vector<Result>& results) {
  constexpr std::uint64_t mostStates = 20'000;
  const Model selected = passes::selectQueries(model, queries);
  const auto absorbAll = [&](const passes::Transformed& real, const std::vector<EngineAnswer>& answers) {
    const Judge judge(selected, real, Judge::Runs::Some);
    for (Id index = 0; index < countOf(queries); ++index) {
      absorb(results[queries[index]], answers[index].sign(judge.judge(index, answers[index].answer)));
    }
  };
  Warnings repeated;
  // The exact parts of approximate rules can add many states, so a search with those gets only a short turn.
  const bool mayEnumerate = options.engine == Engine::Auto || options.engine == Engine::Explicit;
  if (const std::optional<passes::Transformed> real = mayEnumerate ? sampled(selected, pipeline, true) : std::nullopt) {
    const backends::ExplicitOptions limits{
        .resources = options.resources, .mostStates = mostStates, .reduces = options.level != 0};
    backends::ExplicitReport report = backends::checkExplicitly(real->model, limits, repeated);
    std::vector<EngineAnswer> answers;
    for (backends::Answer& each : report.answers) {
      answers.push_back({std::move(each), "explicit"});
    }
    absorbAll(*real, answers);
    if (!report.hasGivenUp) {
      return;
    }
  }
  if (const std::optional<passes::Transformed> real = sampled(selected, pipeline, false)) {
    absorbAll(*real, runEngines(real->model, options, false, repeated).answers);
  }
}

} // namespace lowerc::driver
