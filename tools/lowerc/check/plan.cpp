// What is tried for a property, and in which order. `--engine=auto` is these three tables.
#include "tools/lowerc/check/plan.h"

#include "backends/engines/smt/engine.h"
#include "backends/flat/flat_model.h"
#include "backends/registry.h"
#include "ir/analysis/taint.h"
#include "ir/logic/problem.h"
#include "passes/lower/lower.h"
#include "passes/registry.h"
#include "tools/lowerc/check/methods.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::engineNamed;
using Rank = Ledger::Rank;

namespace {

// Conditions on the options and the model.

bool mayPickPasses(const Checking& checking) {
  return !checking.options.passes;
}

bool mayPickEngineAndPasses(const Checking& checking) {
  return checking.options.isAuto() && mayPickPasses(checking);
}

bool namesFiniteEngine(const Checking& checking) {
  return !checking.options.isAuto() && engineNamed(checking.options.engine).accepts.isFinite();
}

bool namesOtherEngine(const Checking& checking) {
  return !checking.options.isAuto() && !namesFiniteEngine(checking);
}

bool searchesFinitely(const Checking& checking) {
  return !namesOtherEngine(checking);
}

bool mayEnumerate(const Checking& checking) {
  return checking.options.isAuto() || checking.options.engine == "explicit";
}

bool isInterleaved(const Checking& checking) {
  return !backends::hasJointRules(checking.model);
}

bool maySolve(const Checking& checking) {
  return (checking.options.isAuto() || checking.options.engine == "smt") && mayPickPasses(checking) &&
         !checking.hasPopulation && isInterleaved(checking);
}

/// Dataflow analysis is asked for in order to see what it makes of a model. Pools of objects or frames would cost the
/// interpreter all of its work.
bool mayInterpret(const Checking& checking) {
  return checking.options.engine != "flavers" && isInterleaved(checking) &&
         (structureOf(checking.model) & FeatureSet{Feature::DynamicObjects, Feature::Calls}).empty();
}

bool hasCalls(const Checking& checking) {
  return checking.hasCalls;
}

bool hasOneThread(const Checking& checking) {
  return isSingleThreaded(checking.model);
}

bool canSummarise(const Checking& checking) {
  return Population(passes::summariseHistories(checking.model).model).classes.empty();
}

bool hasHistoriesWithData(const Checking& checking) {
  return Population(checking.model).areHistories &&
         (Features(checking.model).use(Feature::UnboundedData) != nullptr || !canSummarise(checking));
}

bool objectsComeAndGo(const Checking& checking) {
  return hasConfigurations(checking.model);
}

bool isNet(const Checking& checking) {
  return isCounterSystem(checking.model);
}

bool computesOnInput(const Checking& checking) {
  return !checking.hasCalls && checking.options.level != 0 && countsOnInput(checking.model);
}

bool hasApproximateValues(const Checking& checking) {
  return hasApproximateParameters(checking.model);
}

bool isSmall(const Checking& checking) {
  constexpr std::size_t mostRules = 200;
  return !checking.hasPopulation && checking.model.rules.size() <= mostRules;
}

bool hasSolverGivenUp(const Checking& checking) {
  return checking.hasSolverGivenUp;
}

bool hasNoSolverGivenUp(const Checking& checking) {
  return !checking.hasSolverGivenUp;
}

/// Beyond a bound, neither case could be proved.
bool isWithinBoundsAndTime(const Checking& checking) {
  const auto isBounded = [&](Id query) { return checking.ledger[query].verdict == Verdict::Bounded; };
  return !checking.options.resources.isOver() && llvm::none_of(idsOf(checking.hints), isBounded);
}

// Conditions on a query.

bool always(const Checking& /*checking*/, Id /*query*/) {
  return true;
}

bool isUnknown(const Checking& checking, Id query) {
  return checking.ledger[query].verdict == Verdict::Unknown;
}

bool isUnknownReachability(const Checking& checking, Id query) {
  return isUnknown(checking, query) && reachabilityOf(checking.model, checking.model.queries[query]);
}

bool isUnsettled(const Checking& checking, Id query) {
  return isUnknown(checking, query) || !checking.ledger[query].unconfirmed.empty();
}

/// The finite search has answered, but only for an approximation.
bool restsOnApproximation(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  return finite != nullptr && !finite->found.answer.isStopped() && isUnsettled(checking, query);
}

/// The bound may have been reached only through an approximation.
bool mayBeWithinBounds(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  return checking.ledger[query].verdict == Verdict::Bounded &&
         (finite == nullptr || finite->found.answer.approximateRule != none);
}

/// With `--passes`, calls or dynamic objects may be removed only after an optimising pass, and the completion takes
/// neither.
bool failsAtBound(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  return finite != nullptr && finite->found.answer.resolution == backends::Resolution::Refuted &&
         finite->found.answer.boundRule != none && isUnknown(checking, query) &&
         !checking.model.queries[query].isProbe && !reachabilityOf(checking.model, checking.model.queries[query]) &&
         structureOf(finite->prepared->beforeOptimising().model).isWithin({Feature::Halting});
}

/// The stack cannot be forgotten, or forgetting it has left the query open.
bool needsStack(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  if (finite == nullptr) {
    return true;
  }
  const auto isReturn = [](const Rule& rule) { return rule.approximation().kind == Approximation::Kind::Return; };
  return restsOnApproximation(checking, query) && llvm::any_of(finite->prepared->made().model.rules, isReturn);
}

bool hasOneEnumeratedTrace(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  return finite != nullptr && finite->found.engine == "explicit" && checking.ledger[query].findings.empty();
}

bool hasCountedFindings(const Checking& checking, Id query) {
  const FiniteAnswer* finite = checking.hints[query].finite.get();
  return finite != nullptr && finite->states && !checking.ledger[query].findings.empty();
}

bool isApproximatedDeadlock(const Checking& checking, Id query) {
  return std::holds_alternative<DeadlockFreedom>(checking.model.queries[query].claim) &&
         restsOnApproximation(checking, query);
}

bool mayGainFromRuns(const Checking& checking, Id query) {
  return restsOnApproximation(checking, query) && checking.hints[query].mayHaveRun;
}

bool mayGainFromSamples(const Checking& checking, Id query) {
  return mayGainFromRuns(checking, query) && !checking.hints[query].hasSampledAll;
}

bool hasUnconfirmedTrace(const Checking& checking, Id query) {
  return mayGainFromRuns(checking, query) && checking.hints[query].finite->found.answer.trace;
}

bool mayGainFromInduction(const Checking& checking, Id query) {
  return restsOnApproximation(checking, query) && isUnknown(checking, query) && checking.hints[query].mayHaveProof;
}

bool isApproximatedAndUnsolved(const Checking& checking, Id query) {
  return restsOnApproximation(checking, query) && !checking.hints[query].hasMetSolver;
}

bool isLeftAndUnsolved(const Checking& checking, Id query) {
  return (isUnsettled(checking, query) || mayBeWithinBounds(checking, query)) && !checking.hints[query].hasMetSolver;
}

/// What an engine that `--engine` names has refused stays unknown.
bool isLeftForRuns(const Checking& checking, Id query) {
  if (!checking.options.isAuto()) {
    const FiniteAnswer* finite = checking.hints[query].finite.get();
    if ((finite != nullptr && finite->found.answer.stop.cause == backends::Stop::Cause::Unsupported) ||
        !refusalOf(engineNamed(checking.options.engine), checking.model, checking.model.queries[query]).empty()) {
      return false;
    }
  }
  return (isUnsettled(checking, query) || mayBeWithinBounds(checking, query)) && checking.hints[query].mayHaveRun;
}

// The plan.

Preparation forPaths() {
  return {.optimises = true, .cutsRecursion = true, .isShown = false};
}

/// The passes for finite models but with the real data, and then these.
Preparation withRealData(std::vector<passes::Pass> further) {
  return {.fragment = {finiteFeatures | FeatureSet{Feature::UnboundedData}},
          .cutsRecursion = true,
          .further = std::move(further),
          .isShown = false};
}

/// First come the engines that take a model without making it finite.
std::vector<Attempt> openingAttempts(const Options& options) {
  return {{.purpose = "Run the engine that --engine names",
           .when = {namesOtherEngine},
           .takes = always,
           .engine = firstEngineOf({}, options),
           .rank = Rank::Main},
          {.purpose = "Follow the control flow with the real data",
           .when = {namesOtherEngine, maySolve},
           .takes = isLeftAndUnsolved,
           .engine = backends::pathEngine(),
           .preparation = forPaths(),
           .run = solveAlongPaths},
          {.purpose = "Summarise the calls",
           .when = {mayPickEngineAndPasses, hasCalls, hasOneThread},
           .takes = isUnknownReachability,
           .engine = engineNamed("bpa"),
           .rank = Rank::Main,
           .why = "the model has one thread, and calls"},
          {.purpose = "Search short runs, and try induction",
           .when = {mayPickEngineAndPasses, hasHistoriesWithData},
           .takes = isUnknown,
           .engine = engineNamed("smt"),
           .rank = Rank::Leading,
           .why = "histories with data grow without limit"},
          {.purpose = "Decide coverability",
           .when = {mayPickEngineAndPasses, objectsComeAndGo},
           .takes = isUnknown,
           .engine = engineNamed("cover"),
           .rank = Rank::Leading,
           .why = "objects come and go without limit"},
          {.purpose = "Decide coverability",
           .when = {mayPickEngineAndPasses, isNet},
           .takes = isUnknown,
           .engine = engineNamed("cover"),
           .rank = Rank::Leading,
           .why = "the model is a system of counters"},
          {.purpose = "Follow the control flow with the real data",
           .when = {mayPickEngineAndPasses, maySolve, computesOnInput},
           .takes = isUnknown,
           .engine = backends::pathEngine(),
           .preparation = forPaths(),
           .why = "the model counts on its input",
           .run = solveFirst}};
}

/// Then each group of the queries that are left gets a finite model, and whatever may settle what that leaves open.
std::vector<Attempt> attemptsForGroup() {
  constexpr Work briefConcrete = 600'000;
  const passes::Pass exactPart = passes::exactPartPass();
  return {{.purpose = "Search a finite model",
           .takes = always,
           .preparation = {.optimises = true},
           .rank = Rank::Main,
           .run = searchFiniteModel},
          {.purpose = "Search a finite model with recursion up to a depth",
           .when = {hasCalls, mayPickPasses},
           .takes = needsStack,
           .preparation = {.optimises = true, .cutsRecursion = true},
           .rank = Rank::Main,
           .run = searchFiniteModel},
          {.purpose = "Look for a shorter trace", .takes = hasOneEnumeratedTrace, .run = shortenTraces},
          {.purpose = "Check the formula as if all went well beyond the bounds",
           .takes = failsAtBound,
           .rank = Rank::Main,
           .run = completeOptimistically},
          {.purpose = "Prove that some rule can always fire",
           .takes = isApproximatedDeadlock,
           .preparation = {.optimises = true},
           .run = proveProgress},
          {.purpose = "Follow every real run, if they are few",
           .when = {mayPickEngineAndPasses, mayInterpret},
           .takes = mayGainFromRuns,
           .engine = engineNamed("concrete"),
           .mostWork = briefConcrete,
           .preparation = withRealData({exactPart})},
          {.purpose = "Follow the control flow with the real data",
           .when = {maySolve},
           .takes = isApproximatedAndUnsolved,
           .engine = backends::pathEngine(),
           .preparation = forPaths(),
           .run = solveAlongPaths},
          {.purpose = "Search the exact part with sample values",
           .when = {hasNoSolverGivenUp, mayEnumerate, hasApproximateValues},
           .takes = mayGainFromSamples,
           .engine = engineNamed("explicit"),
           .mostWork = 20'000,
           .preparation = withRealData({exactPart, passes::samplingPass()}),
           .run = searchSamples},
          {.purpose = "Search the exact rules with sample values",
           .when = {hasNoSolverGivenUp},
           .takes = mayGainFromSamples,
           .preparation = withRealData({passes::samplingPass()})},
          {.purpose = "Solve for values that make the trace real",
           .when = {mayPickEngineAndPasses},
           .takes = hasUnconfirmedTrace,
           .run = solveTraces},
          {.purpose = "Try induction on the real data",
           .when = {mayPickEngineAndPasses, isSmall},
           .takes = mayGainFromInduction,
           .engine = engineNamed("smt"),
           .mostWork = 400'000},
          {.purpose = "Search again without the causes that are known",
           .takes = hasCountedFindings,
           .run = searchOtherCauses},
          {.purpose = "Follow the control flow with the real data",
           .when = {maySolve},
           .takes = isLeftAndUnsolved,
           .engine = backends::pathEngine(),
           .preparation = forPaths(),
           .run = solveAlongPaths},
          {.purpose = "Search real runs with boundary values",
           .when = {hasNoSolverGivenUp, mayInterpret},
           .takes = isLeftForRuns,
           .engine = engineNamed("concrete"),
           .preparation = withRealData({exactPart})},
          {.purpose = "Follow every real run, if they are few",
           .when = {hasSolverGivenUp, mayInterpret},
           .takes = isLeftForRuns,
           .engine = engineNamed("concrete"),
           .mostWork = briefConcrete,
           .preparation = withRealData({exactPart})}};
}

/// Last come the arguments about the model as a whole.
std::vector<Attempt> closingAttempts() {
  return {{.purpose = "Check each case of a value that is not known",
           .when = {isWithinBoundsAndTime},
           .takes = isUnknown,
           .rank = Rank::Main,
           .run = splitCases},
          {.purpose = "See whether there is an initial state", .takes = always, .run = settleIfNoStart}};
}

void runAttempts(Checking& checking, const std::vector<Attempt>& attempts, const Attempt::Queries& queries) {
  for (const Attempt& attempt : attempts) {
    const Attempt::Queries taken = filterToVector(queries, [&](Id query) { return attempt.takes(checking, query); });
    // A model without queries still has its states counted.
    const bool hasWork = !taken.empty() || (queries.empty() && attempt.takes == always);
    if (hasWork && llvm::all_of(attempt.when, [&](const auto& holds) { return holds(checking); })) {
      (attempt.run != nullptr ? attempt.run : solveAndJudge)(checking, attempt, taken);
    }
  }
}

bool needsFiniteSearch(const Checking& checking, Id query) {
  if (checking.ledger.hasLeadingResult(query)) {
    // Enumeration may decide what smt has searched only up to its bound.
    const bool mayBeFinite = Population(checking.model).areHistories && canSummarise(checking);
    return !checking.options.resources.isOver() &&
           (isUnknown(checking, query) || (mayBeFinite && !checking.ledger[query].isDecided()));
  }
  return isUnknown(checking, query) || checking.hints[query].needsFiniteSearch;
}

/// Queries that would keep the passes from shrinking the model for the others get a model of their own: those about
/// knowledge, which keep all observed data; those about single steps, which prevent `fuse`; monitors with parameters;
/// and each query of a model with calls or dynamic objects.
std::vector<Attempt::Queries> groupsOf(const Checking& checking) {
  const Model& model = checking.model;
  const Options& options = checking.options;
  const bool slices = options.level != 0 || options.passes || Features(model).use(Feature::UnboundedData) != nullptr;
  Attempt::Queries plain;
  Attempt::Queries withViews;
  Attempt::Queries withSteps;
  std::vector<Attempt::Queries> singles;
  for (const Id id : idsOf(model.queries)) {
    if (!needsFiniteSearch(checking, id)) {
      continue;
    }
    const Id monitor = model.queries[id].monitor();
    const Observation observation(model, model.queries[id]);
    const bool seesSteps = monitor == none && (observation.has(Aspect::Steps) || observation.has(Aspect::Strategies));
    if (checking.hasCalls || checking.hasPopulation ||
        (monitor != none && !model.monitors[monitor].parameters.empty())) {
      singles.push_back({id});
    } else if (slices && !observation.viewers().empty()) {
      withViews.push_back(id);
    } else if (seesSteps && options.level != 0 && !model.haltsWhenStuck) {
      withSteps.push_back(id);
    } else {
      plain.push_back(id);
    }
  }
  std::vector<Attempt::Queries> groups = {plain, withViews, withSteps};
  llvm::append_range(groups, singles);
  std::erase_if(groups, std::mem_fn(&Attempt::Queries::empty));
  return model.queries.empty() ? std::vector<Attempt::Queries>(1) : groups;
}

/// A search that was cut short leaves the reason of the one before it, which would send the user the wrong way.
void noteLimit(const Options& options, Result& result) {
  const std::optional<backends::Stop> limit = options.resources.whyOver();
  if (limit && options.isAuto() && result.verdict == Verdict::Unknown && result.cause != limit->cause) {
    result.setStop(*limit + ("; until then, " + result.reason));
  }
}

} // namespace

Decided decide(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings,
               const OnResult& onResult) {
  Checking checking{model, options, pipeline, warnings, Ledger(model, onResult)};
  const Attempt::Queries all = idsOf(model.queries);
  runAttempts(checking, openingAttempts(options), all);
  if (searchesFinitely(checking)) {
    const std::vector<Attempt> attempts = attemptsForGroup();
    for (const Attempt::Queries& group : groupsOf(checking)) {
      runAttempts(checking, attempts, group);
      for (const Id query : group) {
        checking.hints[query].finite = nullptr;
        noteLimit(options, checking.ledger.details(query));
        checking.ledger.close(query);
      }
    }
  }
  runAttempts(checking, closingAttempts(), all);
  return {mapToVector(all, [&](Id query) { return checking.ledger.resultOf(query); }), checking.statistics};
}

std::vector<Result> decideQuietly(const Model& model, const Options& options, const Pipeline& pipeline) {
  Warnings repeated;
  return decide(model, options, pipeline, repeated).results;
}

} // namespace lowerc::driver
