// The attempts that put the real data to Z3.
#include "backends/common/budget.h"
#include "backends/engines/smt/engine.h"
#include "backends/flat/searches.h"
#include "ir/analysis/taint.h"
#include "ir/core/ranges.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/check/methods.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// The model with only the goals that no search has reached yet, for each query that has reached some.
Model withOpenGoals(const Checking& checking, const Attempt::Queries& queries) {
  Model model = checking.model;
  for (const Id query : queries) {
    const std::vector<Result::Unreached>& open = checking.ledger[query].unreached;
    if (open.empty()) {
      continue;
    }
    Formula& formula = std::get<FairFormula>(model.queries[query].claim).formula;
    const std::vector<Formula> all = formula.conjuncts();
    formula = Formula::all(mapToVector(open, [&](const Result::Unreached& goal) { return all[goal.position]; }));
  }
  return model;
}

void judgePaths(Checking& checking, const Attempt& attempt, Solved solved) {
  const std::vector<EngineAnswer> answers = std::exchange(solved.report.answers, {});
  judgeAll(checking, attempt, solved);
  checking.hasSolverGivenUp = checking.hasSolverGivenUp || solved.report.hasGivenUp;
  for (Id index = 0; index < countOf(answers); ++index) {
    const Prepared& prepared = *solved.prepared;
    const Id query = prepared.queries[index];
    const backends::Answer& answer = answers[index].answer;
    Result result = Judge(prepared.original, prepared.made()).judge(index, answer);
    if (const std::vector<Result::Unreached>& open = checking.ledger[query].unreached; !open.empty()) {
      for (Result::Unreached& goal : result.unreached) {
        goal.position = open[goal.position].position;
      }
    }
    const bool isAccepted = (answer.isStopped() || result.isDecided()) && result.unconfirmed.empty();
    Hints& hints = checking.hints[query];
    hints.mayHaveProof = hints.mayHaveProof && answer.mayHaveProof;
    hints.mayHaveRun = hints.mayHaveRun && (answer.mayHaveRun || !isAccepted);
    record(checking, attempt, query, std::move(result), answers[index], prepared.made().log);
  }
}

} // namespace

void solveAlongPaths(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  // Where control flow is concerned, the passes that optimise keep what some approximate values allow, but not what all
  // of them do. So the queries about ends get none.
  std::array<Attempt::Queries, 2> groups;
  std::array<Attempt, 2> attempts = {attempt, attempt};
  attempts.back().preparation.optimises = false;
  for (const Id query : queries) {
    checking.hints[query].hasMetSolver = true;
    if (const std::optional<Reachability> problem = reachabilityOf(checking.model, checking.model.queries[query])) {
      (problem->isAboutEnds() ? groups.back() : groups.front()).push_back(query);
    }
  }
  const Model model = withOpenGoals(checking, queries);
  std::array<Solved, 2> solved;
  const unsigned threads = groups.front().empty() || groups.back().empty() ? 1 : checking.options.resources.threads;
  backends::parallelFor(groups.size(), threads, [&](std::size_t index) {
    if (!groups.at(index).empty() && !checking.options.resources.isOver()) {
      solved.at(index) = solve(checking, attempts.at(index), model, groups.at(index));
    }
  });
  for (Solved& each : solved) {
    judgePaths(checking, attempt, std::move(each));
  }
}

void solveFirst(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  solveAlongPaths(checking, attempt, queries);
  for (const Id query : queries) {
    Result& result = checking.ledger.details(query);
    Hints& hints = checking.hints[query];
    const bool isWhole =
        result.verdict == Verdict::Holds || (result.isDecided() && (!result.mayHaveMore || !hints.mayHaveRun));
    if (isWhole) {
      result.whyEngine = attempt.why;
      // The solver shows one cause for each site.
      const auto hasOwnCause = [](const Result::Finding& each) {
        return each.cause && !each.cause->isSameFault(each.violation);
      };
      result.mayHaveMore = result.mayHaveMore || llvm::any_of(result.findings, hasOwnCause);
    } else if (!checking.hasSolverGivenUp) {
      // With what the finite search adds, a second turn may get further.
      hints = {};
    }
    hints.needsFiniteSearch = !isWhole;
  }
}

void solveTraces(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  for (const Id query : queries) {
    const FiniteAnswer& finite = *checking.hints[query].finite;
    const passes::Transformed& abstract = finite.prepared->made();
    const Model exact = exactPartOf(finite.prepared->original);
    passes::Transformed solved = abstract;
    solved.lift = [&](const Trace& trace, const passes::Aim& aim) {
      Trace lifted = abstract.lift(trace, aim);
      const auto isApproximate = [&](const Step& step) { return !exact.rules[step.rule].approximate.empty(); };
      if (llvm::any_of(lifted.steps, isApproximate)) {
        return lifted;
      }
      return backends::solveTrace(exact, exact.queries[finite.index], lifted, checking.options.resources)
          .value_or(lifted);
    };
    const backends::Answer& answer = finite.found.answer;
    Result result = Judge(finite.prepared->original, solved).judge(finite.index, answer);
    EngineAnswer found{{answer.resolution}, "smt"};
    if (!result.isDecided()) {
      found.answer = {.stop = {.reason = "it has found no such values"}};
    }
    record(checking, attempt, query, std::move(result), found, {});
  }
}

void settleIfNoStart(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  const Model& model = checking.model;
  const auto hasRun = [&](Id query) { return checking.ledger[query].trace || checking.ledger[query].witness; };
  const bool hasSeenState = (checking.statistics && checking.statistics->states > 0) || llvm::any_of(queries, hasRun);
  if (hasSeenState || !backends::hasNoInitialState(model, checking.options.resources)) {
    return;
  }
  backends::warnOfNoStart(checking.warnings);
  for (const Id query : queries) {
    const Id monitor = model.queries[query].monitor();
    const bool needsRun = monitor != none && model.monitors[monitor].kind == Monitor::Kind::Goal;
    const backends::Resolution resolution = needsRun ? backends::Resolution::Refuted : backends::Resolution::Proved;
    record(checking, attempt, query, {model.queries[query].name, conclude({.resolution = resolution})},
           {{resolution}, checking.ledger[query].engine}, {});
  }
}

} // namespace lowerc::driver
