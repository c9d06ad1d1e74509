#include "tools/lowerc/check/solving.h"

#include "backends/engines/smt/engine.h"
#include "ir/analysis/features.h"
#include "ir/analysis/population.h"
#include "passes/lower/summarise_histories.h"
#include "tools/lowerc/check/engines.h"
#include "tools/lowerc/check/exact_part.h"
#include "tools/lowerc/check/judge.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::vector<Result> runSmt(const Model& model, const std::vector<Id>& queries, const backends::SmtOptions& options,
                           const Pipeline& pipeline) {
  const Prepared prepared = pipeline.keeping(Pipeline::Keeps::Data).prepare(model, queries);
  std::map<Id, Result> results;
  for (const auto& [query, refusal] : prepared.refused) {
    results[query] = refusedResult(model.queries[query].name, refusal);
  }
  if (prepared.transformed) {
    const Judge judge(prepared.selected, *prepared.transformed, Judge::Runs::All);
    const std::vector<backends::Answer> answers = backends::checkBySmt(prepared.transformed->model, options);
    for (Id index = 0; index < countOf(prepared.queries); ++index) {
      results[prepared.queries[index]] = EngineAnswer{answers[index]}.sign(judge.judge(index, answers[index]));
    }
  }
  std::vector<Result> ordered;
  for (const Id query : queries) {
    ordered.push_back(std::move(results.at(query)));
    ordered.back().engine = nameOf(Engine::Smt);
  }
  return ordered;
}

} // namespace

bool canSummarise(const Model& model) {
  return Population(passes::summariseHistories(model).model).classes.empty();
}

std::string whySmt(const Model& model) {
  if (!Population(model).areHistories ||
      (Features(model).use(Feature::UnboundedData) == nullptr && canSummarise(model))) {
    return "";
  }
  return "histories with data grow without limit";
}

std::vector<Result> decideBySmt(const Model& model, const std::vector<Id>& queries, const Options& options,
                                const Pipeline& pipeline) {
  if (!hasConfigurations(model)) {
    return runSmt(model, queries, {options.resources, options.history}, pipeline);
  }
  // A pool of objects is made for one query at a time.
  std::vector<Result> results;
  for (const Id query : queries) {
    llvm::append_range(results, runSmt(model, {query}, {options.resources, options.history}, pipeline));
  }
  return results;
}

Result withSolvedValues(const Prepared& prepared, Id index, const backends::Answer& answer, const Options& options) {
  const passes::Transformed& abstract = prepared.made();
  const Model exact = exactPartOf(prepared.selected);
  const auto solved = [&](const Trace& trace, const passes::Aim& aim) {
    Trace lifted = abstract.lift(trace, aim);
    const auto isGuess = [&](const Step& step) { return !exact.rules[step.rule].approximate.empty(); };
    if (llvm::any_of(lifted.steps, isGuess)) {
      return lifted;
    }
    return backends::solveTrace(exact, exact.queries[index], lifted, options.resources).value_or(lifted);
  };
  Result result = Judge(prepared.selected, {abstract.model, solved}, Judge::Runs::All).judge(index, answer);
  result.engine = nameOf(Engine::Smt);
  return result;
}

std::optional<Result> provedOnRealData(const Model& model, Id query, const Options& options, const Pipeline& pipeline) {
  constexpr std::size_t mostRules = 200;
  constexpr std::size_t mostChecks = 1000;
  constexpr std::uint64_t mostEffort = 400'000;
  if (model.rules.size() > mostRules) {
    return std::nullopt;
  }
  Result result = std::move(runSmt(model, {query}, {options.resources, 0, mostChecks, mostEffort}, pipeline).front());
  const bool isDecided = result.verdict == backends::Verdict::Holds || result.verdict == backends::Verdict::Violated;
  return isDecided ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace lowerc::driver
