#include "tools/lowerc/check/path_solving.h"

#include "backends/common/budget.h"
#include "backends/engines/smt/path_checker.h"
#include "backends/flat/reachability.h"
#include "ir/core/expr_printer.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/engines.h"
#include "tools/lowerc/check/exact_part.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/check/merging.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Leaves a query only the goals that no search has reached yet.
void dropReachedGoals(Model& model, Query& query, const Result& known) {
  if (query.monitor() != none || known.unreached.empty()) {
    return;
  }
  const ExprPrinter print(model, ExprPrinter::Names::Source);
  Formula& formula = std::get<FairFormula>(query.claim).formula;
  std::vector<Formula> goals = formula.conjuncts();
  std::erase_if(goals, [&](const Formula& goal) {
    const std::string what = print(goal[0]);
    return llvm::none_of(known.unreached, [&](const Result::Unreached& each) { return each.what == what; });
  });
  if (goals.size() == known.unreached.size()) {
    formula = Formula::all(goals);
  }
}

/// Where control flow is concerned, the optional passes keep what some values of approximate parameters allow, but not
/// what all of them do. So a query about ends gets none.
passes::Transformed preparedForPaths(const Model& selected, const Pipeline& pipeline, bool optimises) {
  std::vector<passes::Pass> all =
      passes::passesKeepingData(selected, pipeline.keeping(Pipeline::Keeps::StackToDepth).bounds());
  if (optimises && pipeline.optimises(selected)) {
    llvm::append_range(all, passes::optimisingPasses());
  }
  return passes::runPasses(selected, all);
}

void solveTogether(const Model& model, const std::vector<Id>& queries, const Options& options, const Pipeline& pipeline,
                   std::vector<Result>& results, Exhausted& exhausted) try {
  Model selected = passes::selectQueries(model, queries);
  for (Id index = 0; index < countOf(queries); ++index) {
    dropReachedGoals(selected, selected.queries[index], results[queries[index]]);
  }
  const bool isAboutEnds = backends::isAboutEnds(selected, selected.queries.front());
  const passes::Transformed prepared = preparedForPaths(selected, pipeline, !isAboutEnds);
  const auto answers = backends::checkPaths(prepared.model, exactPartOf(prepared.model), options.resources);
  for (Id index = 0; answers && index < countOf(queries); ++index) {
    const auto& [answer, mayHaveProof, mayHaveRun, isBrief] = (*answers)[index];
    exhausted.isBrief = exhausted.isBrief || isBrief;
    const bool isOpen = answer.verdict == backends::Verdict::Unknown;
    const Judge judge(selected, prepared, isOpen ? Judge::Runs::Some : Judge::Runs::All);
    Result result = EngineAnswer{answer, nameOf(Engine::Smt)}.sign(judge.judge(index, answer));
    const bool isAccepted = result.verdict == answer.verdict && result.unconfirmed.empty();
    absorb(results[queries[index]], std::move(result));
    if (!mayHaveProof || isBrief) {
      exhausted.invariants.insert(queries[index]);
    }
    if (!mayHaveRun && isAccepted) {
      exhausted.realRuns.insert(queries[index]);
    }
  }
} catch (const Error& error) {
  if (error.diagnostic().code == code::internal) {
    throw;
  }
  return; // The passes cannot take the model; the doubt stands.
}

} // namespace

void solveAlongPaths(const Model& model, const std::vector<Id>& queries, const Options& options,
                     const Pipeline& pipeline, std::vector<Result>& results, Exhausted& exhausted) {
  std::vector<std::vector<Id>> groups(2);
  for (const Id query : queries) {
    if (backends::isAboutReachability(model, model.queries[query])) {
      groups[backends::isAboutEnds(model, model.queries[query]) ? 1 : 0].push_back(query);
    }
  }
  std::erase_if(groups, [](const std::vector<Id>& group) { return group.empty(); });
  // The groups have no query in common, so each changes only results of its own.
  std::array<Exhausted, 2> found;
  backends::parallelFor(groups.size(), options.resources.threads, [&](std::size_t index) {
    if (!options.resources.isOver()) {
      solveTogether(model, groups[index], options, pipeline, results, found.at(index));
    }
  });
  for (Exhausted& each : found) {
    exhausted.invariants.merge(each.invariants);
    exhausted.realRuns.merge(each.realRuns);
    exhausted.isBrief = exhausted.isBrief || each.isBrief;
  }
}

} // namespace lowerc::driver
