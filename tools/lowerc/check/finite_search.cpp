// The search of a finite model, and the attempts that search a variant of that model again.
#include "backends/registry.h"
#include "ir/core/ranges.h"
#include "passes/abstract/abstract.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/check/methods.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Resolution;

namespace {

/// A search of so few takes no longer than the passes that optimise.
constexpr Work fewStates = 10'000;

/// The next set of rules to search without, if one is left: first all that are known to cause a finding whose site does
/// not tell its cause, and then those of each site alone, since one site's cause may be another's too.
std::optional<std::set<Id>> nextCauses(const Result& result, const Model& model, std::set<std::set<Id>>& tried) {
  std::map<std::string, std::set<Id>> bySite;
  for (const Result::Finding& finding : result.findings) {
    if (finding.cause && !finding.cause->isSameFault(finding.violation)) {
      const std::vector<Id> causes = rulesOf(model, *finding.cause);
      bySite[""].insert(causes.begin(), causes.end());
      bySite[finding.violation.key()].insert(causes.begin(), causes.end());
    }
  }
  for (const auto& [site, rules] : bySite) {
    if (!rules.empty() && tried.insert(rules).second) {
      return rules;
    }
  }
  return std::nullopt;
}

EngineReport enumerate(const Checking& checking, const Model& model, Work mostStates, bool reduces) {
  Warnings repeated;
  return runAlone(
      backends::engineNamed("explicit"),
      {model, {.resources = checking.options.resources, .mostWork = mostStates, .reduces = reduces}, repeated});
}

void searchOtherCausesOf(Checking& checking, const Attempt& attempt, Id query) {
  constexpr std::uint64_t mostSearches = 16;
  constexpr std::uint64_t mostStates = 1'000'000;
  const FiniteAnswer& finite = *checking.hints[query].finite;
  const Prepared& prepared = *finite.prepared;
  const std::uint64_t states = finite.states.value_or(0);
  const bool reduces = checking.options.level != 0;
  bool isLarge = states > fewStates;
  std::set<std::set<Id>> tried;
  while (const std::optional<std::set<Id>> removed = nextCauses(checking.ledger[query], prepared.original, tried)) {
    if (tried.size() > mostSearches || tried.size() * states > mostStates) {
      checking.ledger.details(query).mayHaveMore = true;
      return;
    }
    // Optimised rules no longer tell causes apart.
    passes::Transformed rest =
        prepared.beforeOptimising().with(passes::selectQueries(prepared.beforeOptimising().model, {finite.index}));
    rest.direction = passes::Direction::Under;
    for (const Id rule : *removed) {
      rest.model.rules[rule].guard = Expr::boolean(false);
    }
    EngineReport report;
    if (!isLarge) {
      report = enumerate(checking, rest.model, fewStates, reduces);
      isLarge = report.hasGivenUp || report.answers.front().answer.isStopped();
    }
    if (isLarge) {
      rest.then(checking.pipeline.optimiseAgain(prepared, rest.model));
      report = enumerate(checking, rest.model, backends::unlimited, reduces);
    }
    const EngineAnswer& found = report.answers.front();
    record(checking, attempt, query, Judge(prepared.original, rest).judge(finite.index, found.answer), found, rest.log);
  }
}

} // namespace

void searchFiniteModel(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  Solved solved = solve(checking, attempt, checking.model, queries);
  const std::optional<backends::Statistics>& statistics = solved.report.statistics;
  if (statistics && (!checking.statistics || statistics->states > checking.statistics->states)) {
    checking.statistics = statistics;
  }
  judgeAll(checking, attempt, solved);
  for (const Id query : queries) {
    checking.hints[query].finite = nullptr;
  }
  for (Id index = 0; index < countOf(solved.report.answers); ++index) {
    checking.hints[solved.prepared->queries[index]].finite =
        std::make_shared<FiniteAnswer>(FiniteAnswer{solved.prepared, index, std::move(solved.report.answers[index]),
                                                    statistics ? std::optional(statistics->states) : std::nullopt});
  }
}

void completeOptimistically(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  std::map<const Prepared*, Attempt::Queries> byModel;
  for (const Id query : queries) {
    byModel[checking.hints[query].finite->prepared.get()].push_back(query);
  }
  for (const auto& [prepared, open] : byModel) {
    const std::vector<Id> indices = mapToVector(open, [&](Id query) { return checking.hints[query].finite->index; });
    passes::Transformed completed =
        prepared->beforeOptimising().with(passes::selectQueries(prepared->beforeOptimising().model, indices));
    passes::OptimisticCompletion completion = passes::completeOptimistically(completed.model);
    completion.transformed.log = {"optimistic-completion"};
    completed.then(std::move(completion.transformed));
    completed.then(checking.pipeline.optimiseAgain(*prepared, completed.model));
    Warnings repeated;
    const EngineTask task{completed.model, checking.options.settings(), repeated};
    const EngineReport again =
        checking.options.isAuto() ? runPortfolio(task) : runAlone(backends::engineNamed(checking.options.engine), task);
    for (std::size_t position = 0; position < open.size(); ++position) {
      const FiniteAnswer& first = *checking.hints[open[position]].finite;
      EngineAnswer found = again.answers[position];
      std::string loss = completion.losses[position];
      Result result;
      if (found.answer.resolution != Resolution::Proved) {
        result = Judge(prepared->original, completed).judge(first.index, found.answer);
        loss = result.reason;
      }
      if (!result.isDecided()) {
        result = Judge(prepared->original, prepared->made()).judge(first.index, first.found.answer, loss.empty());
        found.engine = first.found.engine;
        found.why = first.found.why;
      }
      if (result.cause == backends::Stop::Cause::Bound && !loss.empty()) {
        result.reason += "; " + loss;
      }
      record(checking, attempt, open[position], std::move(result), found, completed.log);
    }
  }
}

void shortenTraces(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  for (const Id query : queries) {
    const auto& [prepared, index, found, states] = *checking.hints[query].finite;
    Result& result = checking.ledger.details(query);
    const std::optional<Trace>& fused = result.trace ? found.answer.trace : found.answer.witness;
    if (!prepared->unoptimised || !states || *states > fewStates || !fused || (!result.trace && !result.witness) ||
        prepared->made().lift(*fused, {result.property}).steps.size() <= fused->steps.size()) {
      continue;
    }
    const passes::Transformed alone =
        prepared->beforeOptimising().with(backends::withQueries(prepared->beforeOptimising().model, {index}));
    const EngineAnswer again = enumerate(checking, alone.model, fewStates, false).answers.front();
    Result shorter = Judge(prepared->original, alone).judge(index, again.answer);
    explain(checking, attempt, query, shorter, again, alone.log);
    if (shorter.verdict == result.verdict && (shorter.trace || shorter.witness)) {
      result.trace = std::move(shorter.trace);
      result.witness = std::move(shorter.witness);
    }
  }
}

void searchOtherCauses(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  for (const Id query : queries) {
    searchOtherCausesOf(checking, attempt, query);
  }
}

void proveProgress(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  const Preparation keepingData{.fragment = {finiteFeatures | FeatureSet{Feature::UnboundedData}}, .isShown = false};
  for (const Id query : queries) {
    Model restated;
    const auto restate = [&] {
      restated = checking.pipeline.run(passes::selectQueries(checking.model, {query}), keepingData).model;
      restated.fairness.clear(); // It binds formulas, but not deadlock freedom.
      restated.queries.front().claim = FairFormula{Formula::apply(AG, {passes::certainProgress(restated)})};
    };
    const Solved solved = backends::stopOf(restate).empty() ? solve(checking, attempt, restated, {0}) : Solved();
    for (EngineAnswer found : solved.report.answers) {
      if (found.answer.resolution == Resolution::Refuted) {
        found.answer = {.stop = {.reason = "in some state, no rule is certain to fire"}};
      }
      record(checking, attempt, query, Judge(restated, solved.prepared->made()).judge(0, found.answer), found,
             solved.prepared->made().log);
    }
  }
}

void searchSamples(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  const Solved solved = solve(checking, attempt, checking.model, queries);
  judgeAll(checking, attempt, solved);
  for (const auto& [query, found] : llvm::zip(solved.prepared->queries, solved.report.answers)) {
    checking.hints[query].hasSampledAll =
        !solved.report.hasGivenUp && found.answer.stop.cause != backends::Stop::Cause::Unsupported;
  }
}

} // namespace lowerc::driver
