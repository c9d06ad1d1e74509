#include "tools/lowerc/check/judge.h"

#include "backends/engines/smt/engine.h"
#include "backends/flat/reachability.h"
#include "ir/analysis/features.h"
#include "ir/core/expr_printer.h"
#include "ir/logic/formulas.h"
#include "ir/semantics/violations.h"
#include "passes/lower/static_frames.h"
#include "passes/optimise/retracing.h"
#include "tools/lowerc/check/goal_witnesses.h"
#include "tools/lowerc/check/guesses.h"
#include "tools/lowerc/check/long_runs.h"
#include "tools/lowerc/check/merging.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::isAboutEnds;
using backends::Verdict;

namespace {

/// Whether the formula, or its negation if not `positive`, only forbids states. Only such a formula survives the
/// removal of runs: one about what must happen does not, since a state that loses its steps starts to loop.
bool onlyForbids(const Formula& formula, bool positive) {
  if (!formula.isAtom() && !formula.is<Connective>() && !formula.is(positive ? AG : EF)) {
    return false;
  }
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    if (!onlyForbids(formula[index], positive != flipsOperand(formula, index))) {
      return false;
    }
  }
  return true;
}

bool onlyForbids(const Model& model, const Query& query, bool positive) {
  return match(
      problemOf(model, query),
      [&](const Reachability& problem) {
        return !problem.isAboutEnds() && (problem.targets.empty() || problem.seeksGoals() != positive);
      },
      [&](const FairFormula& fair) { return fair.conditions.empty() && onlyForbids(fair.formula, positive); });
}

/// Data that was sliced away may differ from one round of a loop to the next.
bool isClosed(const Run& run) {
  return !run.loopStart || run.stateAfter(*run.loopStart) == run.stateAfter(run.steps.size());
}

/// Whether every violation has a run that shows it by itself, so that a run which does not is an engine's mistake.
bool isShownByOneRun(const Model& model, const Query& query) {
  return match(
      problemOf(model, query), [](const Reachability& problem) { return !problem.seeksGoals(); },
      [](const FairFormula& fair) {
        return isLtl(fair.formula) && llvm::all_of(fair.conditions, std::mem_fn(&Formula::isAtom));
      });
}

/// Whether a step from the state can be shown. Z3 looks for one where the interpreter cannot try all arguments.
bool isSeenToMove(const Model& model, const State& state) {
  const Interpreter interpreter(model);
  if (interpreter.isStuck(state)) {
    return false;
  }
  const bool hasJointActions = std::any_of(model.rules.begin(), model.rules.end(), std::mem_fn(&Rule::mayHalt));
  if (!hasJointActions && !interpreter.successors(state).empty()) {
    return true;
  }
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    if (interpreter.mightFire(state, model.rules[rule])) {
      const std::optional<Step> step = backends::solveStep(model, state, rule, {});
      if (step && interpreter.fire(state, *step)) {
        return true;
      }
    }
  }
  return false;
}

bool hasApproximation(const Model& model, const Approximation& why) {
  return llvm::any_of(model.rules, [&](const Rule& rule) {
    return rule.approximate == why ||
           llvm::any_of(rule.parameters, [&](const Parameter& each) { return each.approximate == why; });
  });
}

[[noreturn]] void rejectEvidence(const Query& query, const std::string& defect) {
  throw Error(code::internal, query.origin.place, "for " + inQuotes(query.name) + ", " + defect);
}

} // namespace

Result boundedResult(const std::string& property, const Rule& bound) {
  return {.property = property,
          .verdict = Verdict::Bounded,
          .reason = "at " + bound.origin.place.str() + ", " + bound.bound.reason};
}

Result refusedResult(const std::string& property, const Diagnostic& refusal) {
  return {.property = property,
          .reason = (refusal.place ? "at " + refusal.place.str() + ", " : "") + refusal.message,
          .mayHaveMore = true};
}

bool Judge::provesHolds(const Query& query) const {
  if (runs_ == Runs::All) {
    // Where a run ends survives too, if all that was added is further ways for a call to return.
    const auto keepsEnds = [](const Rule& rule) {
      return !rule.isApproximate() || rule.approximation().kind == Approximation::Kind::Return;
    };
    const std::vector<Rule>& rules = transformed_.model.rules;
    return onlyForbids(original_, query, true) ||
           (isAboutEnds(original_, query) && std::all_of(rules.begin(), rules.end(), keepsEnds));
  }
  // A formula must hold in the initial states that were left out, too.
  return onlyForbids(original_, query, false) &&
         (query.monitor() != none || Features(original_).use(Feature::ArbitraryStart) == nullptr);
}

bool Judge::provesViolation(const Query& query) const {
  return onlyForbids(original_, query, runs_ == Runs::Some);
}

bool Judge::isExact(const Trace& lifted) const {
  return std::all_of(lifted.steps.begin(), lifted.steps.end(),
                     [&](const Step& step) { return relevance_.approximationOf(step.rule).empty(); });
}

std::optional<Run> Judge::realRun(const Trace& lifted, const Query* query) const {
  try {
    if (isExact(lifted)) {
      return replay(original_, lifted);
    }
    std::optional<Run> run = query != nullptr ? replay(original_, lifted) : std::nullopt;
    return run && Guesses(original_, *run).leaveCertain(*query) ? std::move(run) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt; // Data that was sliced away has outgrown exact arithmetic.
  }
}

bool Judge::isApproximate(const Trace& trace) const {
  return std::any_of(trace.steps.begin(), trace.steps.end(),
                     [&](const Step& step) { return transformed_.model.rules[step.rule].isApproximate(); });
}

void Judge::requireReplay(const Query& query, const Trace& trace, const passes::Aim& aim,
                          const std::function<bool(const Run&)>& showsIt) const {
  if (isApproximate(trace)) {
    return;
  }
  std::optional<Run> run;
  try {
    run = replay(original_, transformed_.lift(trace, aim));
    if (run && (!showsIt || showsIt(*run))) {
      return;
    }
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    return; // Data that was sliced away has outgrown exact arithmetic.
  }
  rejectEvidence(query, run ? "an engine has given a trace that shows no violation"
                            : "an engine has given a trace that the model as written cannot follow");
}

void Judge::requireRefutation(const Query& query, const Answer& answer, const Trace& trace) const {
  // Where runs were left out, one can seem to end or to be endless although it does not have to.
  const bool isFaithful = runs_ == Runs::All && (!std::holds_alternative<FairFormula>(query.claim) ||
                                                 (answer.approximateRule == none && answer.boundRule == none));
  const bool mustRefute = isShownByOneRun(original_, query) && (isFaithful || onlyForbids(original_, query, true));
  requireReplay(query, trace, {query.name}, [&](const Run& run) {
    return !mustRefute || !isClosed(run) ||
           mayRefute(original_, run, query, !isSeenToMove(original_, run.stateAfter(run.steps.size())));
  });
}

std::optional<Run> Judge::counterexample(const Query& query, const Answer& answer, bool mustClose) const {
  if (!answer.trace) {
    return std::nullopt;
  }
  const Trace lifted = transformed_.lift(*answer.trace, {query.name});
  std::optional<Run> run = realRun(lifted, &query);
  if (!run || !mustClose || isClosed(*run)) {
    return run;
  }
  try {
    // A loop that makes objects cannot be repeated as it is.
    const passes::Retracing repeated(original_, lifted, &passes::Retracing::fire);
    return repeated.isLost() ? run : realRun(repeated.finish());
  } catch (const Error&) {
    return run; // Data that was sliced away has outgrown exact arithmetic.
  }
}

std::optional<Run> Judge::offendingRun(const Trace& lifted, const Monitor& monitor, const Monitor::Edge& edge) const {
  try {
    std::optional<Run> run = replay(original_, lifted);
    const bool isReal = run && endsInViolation(original_, *run, monitor, edge) &&
                        (isExact(lifted) || Guesses(original_, *run).leaveCertain(edge));
    return isReal ? std::move(run) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string Judge::decisiveGuessIn(const Trace& trace) const try {
  const std::optional<Run> run = isApproximate(trace) ? replay(original_, transformed_.lift(trace, {})) : std::nullopt;
  const Guesses::Guess guess = run ? Guesses(original_, *run).decisive() : Guesses::Guess();
  return guess.why.empty() ? "" : "at " + guess.rule->origin.place.str() + ", " + std::string(guess.why);
} catch (const Error&) {
  return ""; // Data that was sliced away has outgrown exact arithmetic.
}

std::string Judge::approximationIn(const std::optional<Trace>& trace, const Answer& answer) const {
  for (const Trace& run : trace ? llvm::ArrayRef<Trace>(*trace) : llvm::ArrayRef<Trace>(answer.goalRuns)) {
    if (std::string why = decisiveGuessIn(run); !why.empty()) {
      return why;
    }
  }
  Id culprit = answer.approximateRule;
  const std::vector<Rule>& rules = transformed_.model.rules;
  // What a pass has guessed, the solver may still decide. So an approximation of the source says more.
  bool isOfSource = false;
  std::vector<Step> steps = trace ? trace->steps : std::vector<Step>();
  if (!trace) {
    for (const Trace& run : answer.goalRuns) {
      llvm::append_range(steps, run.steps);
    }
  }
  for (const Step& step : steps) {
    const Approximation& why = rules[step.rule].approximation();
    if (why.empty()) {
      continue;
    }
    if (const bool isOwn = hasApproximation(original_, why); isOwn || !isOfSource) {
      culprit = step.rule;
      isOfSource = isOwn;
    }
  }
  if (culprit != none) {
    return "at " + rules[culprit].origin.place.str() + ", " + rules[culprit].approximation().reason;
  }
  // A pass may have found that the values of an approximate parameter are alike, and left only one.
  const Trace lifted = trace ? transformed_.lift(*trace, {}) : Trace();
  for (const Step& step : llvm::reverse(lifted.steps)) {
    if (const std::string why = relevance_.approximationOf(step.rule).reason; !why.empty()) {
      return "at " + original_.rules[step.rule].origin.place.str() + ", " + why;
    }
  }
  return "the run cannot be confirmed on the model as written";
}

std::string Judge::doubt(const Answer& answer) const {
  const std::string finding =
      answer.verdict == Verdict::Holds ? "it holds in an approximation, which proves nothing for this kind of property"
      : answer.trace                   ? "only a trace that may be spurious was found"
                                       : "it fails in an approximation, which proves nothing for this kind of property";
  return finding + "; " + approximationIn(answer.trace, answer);
}

std::vector<Result::Unreached> Judge::unreached(const Query& query, const Answer& answer) const {
  if (query.monitor() != none || !reachabilityOf(original_, query)) {
    return {};
  }
  return describeGoals(query, answer.unreached);
}

std::vector<Result::Unreached> Judge::describeGoals(const Query& query,
                                                    const std::vector<std::size_t>& positions) const {
  const ExprPrinter print(original_, ExprPrinter::Names::Source);
  const std::vector<Reachability::Target> goals = reachabilityOf(original_, query).value_or(Reachability()).targets;
  std::vector<Result::Unreached> missed;
  for (const std::size_t index : positions) {
    const Expr& goal = goals[index].condition;
    const Origin& origin = goal.is(Op::Predicate) ? original_.predicates[goal.id()].origin : query.origin;
    missed.push_back({print(goal), origin.place, original_.pathOf(origin.element)});
    for (Id element = origin.element; element != none; element = original_.outline[element].parent) {
      missed.back().lineage.push_back(element);
    }
  }
  return missed;
}

Result Judge::judgeFindings(const Query& query, const Answer& answer) const {
  Result result{.property = query.name,
                .reason = doubt(answer),
                .mayHaveMore = answer.mayHaveMore || answer.boundRule != none || runs_ == Runs::Some};
  const Monitor& monitor = original_.monitors[query.monitor()];
  std::set<std::string> confirmed;
  std::vector<std::pair<Trace, const backends::Finding*>> traces;
  traces.reserve(answer.findings.size());
  for (const backends::Finding& finding : answer.findings) {
    traces.emplace_back(transformed_.lift(finding.trace, {query.name, finding.edge}), &finding);
  }
  // One step of the engine's can be several of the source.
  std::stable_sort(traces.begin(), traces.end(), [](const auto& left, const auto& right) {
    return left.first.steps.size() < right.first.steps.size();
  });
  for (const auto& [lifted, found] : traces) {
    const backends::Finding& finding = *found;
    const std::vector<EventSite> violations = violationsAtEnd(original_, monitor, monitor.edges[finding.edge], lifted);
    if (violations.empty() && !isApproximate(finding.trace)) {
      rejectEvidence(query, "an engine has given a trace that shows no violation");
    }
    for (const EventSite& violation : violations) {
      const std::optional<EventSite> cause = causeOf(original_, violation, lifted);
      if (confirmed.contains(keyOf(violation, cause))) {
        continue;
      }
      const std::optional<Run> run = offendingRun(lifted, monitor, monitor.edges[finding.edge]);
      if (!run) {
        requireReplay(query, finding.trace, {query.name, finding.edge}, [&](const Run& replayed) {
          return endsInViolation(original_, replayed, monitor, monitor.edges[finding.edge]);
        });
        result.unconfirmed.push_back({violation, approximationIn(finding.trace, answer)});
        continue;
      }
      confirmed.insert(keyOf(violation, cause));
      result.findings.push_back({violation, cause, describe(original_, *run, query)});
      if (violation.event.empty()) {
        result.findings.back().trace.controlLocations =
            controlLocationsIn(original_, run->stateAfter(run->steps.size()));
      }
    }
  }
  tidyFindings(result);
  return result;
}

void Judge::addEvidence(const Query& query, const Answer& answer, const std::optional<Run>& run, Result& result) const {
  if (run) {
    result.trace = describe(original_, *run, query);
    const bool isAboutProgress =
        std::holds_alternative<DeadlockFreedom>(query.claim) ||
        (std::holds_alternative<FairFormula>(query.claim) &&
         std::get<FairFormula>(query.claim).formula.contains([](const Formula& part) { return part.is(EF); }));
    if (isAboutProgress) {
      result.trace->controlLocations = controlLocationsIn(original_, run->stateAfter(run->steps.size()));
    }
  }
  if (const std::optional<Run> shown =
          answer.witness ? realRun(transformed_.lift(*answer.witness, {query.name}), &query) : std::nullopt) {
    result.witness = describe(original_, *shown, query);
  } else if (answer.witness) {
    requireReplay(query, *answer.witness, {query.name});
  }
  result.strategies = answer.strategies;
  for (const backends::IndistinguishableRun& indistinguishable : answer.indistinguishable) {
    const bool exact = runs_ == Runs::All && answer.approximateRule == none;
    if (const std::optional<Run> other = exact ? realRun(transformed_.lift(indistinguishable.trace)) : std::nullopt) {
      result.indistinguishable.push_back({{}, describe(original_, *other, query)});
      for (const Id agent : indistinguishable.agents) {
        result.indistinguishable.back().agents.push_back(original_.agents[agent].name);
      }
    } else if (exact) {
      requireReplay(query, indistinguishable.trace, {});
    }
  }
}

/// A run too long to replay shows a violation only if the model is exact. Its beginning is still replayed.
Result Judge::judgeLongRun(const Query& query, const Answer& answer, const Trace& lifted) const {
  Result result{.property = query.name, .verdict = Verdict::Violated};
  if (!answer.fullLength && isExact(lifted)) {
    result.trace = replayViolation(original_, query, lifted);
  } else if (const std::optional<Run> run =
                 answer.fullLength && answer.approximateRule == none ? realRun(lifted) : std::nullopt) {
    result.trace = describe(original_, *run, query);
    result.trace->gap = {result.trace->steps.size(), answer.fullLength.value_or(0) - result.trace->steps.size(), true};
    result.trace->monitorPath.clear();
    result.trace->framings.clear();
  }
  const bool isConfirmable =
      answer.fullLength ? answer.approximateRule == none : answer.trace && !isApproximate(*answer.trace);
  if (!result.trace && isConfirmable && isExact(lifted)) {
    rejectEvidence(query, "an engine has given a long trace that shows no violation");
  }
  return result.trace ? result : Result{.property = query.name, .reason = doubt(answer), .mayHaveMore = true};
}

bool Judge::needsWitnesses(const Query& query) const {
  return !query.isProbe && backends::isAboutReachability(original_, query) && backends::seeksGoals(original_, query);
}

Result Judge::judgeReachedGoals(const Query& query, const Answer& answer) const {
  std::vector<std::size_t> open;
  try {
    // A run that is too long to replay counts as it does for a violation: the model is exact.
    if (!answer.fullLength) {
      open = goalsWithoutWitness(original_, transformed_, query, answer);
    }
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    return {.property = query.name,
            .reason = std::string("the run to a goal cannot be replayed, since ") + error.what(),
            .mayHaveMore = true};
  }
  if (answer.verdict != Verdict::Holds) {
    Result result{.property = query.name,
                  .reason = answer.verdict == Verdict::Unknown ? answer.reason : doubt(answer),
                  .mayHaveMore = true};
    if (query.monitor() == none) {
      result.unreached = describeGoals(query, open);
    }
    return result;
  }
  if (!open.empty()) {
    rejectEvidence(query, "an engine has reached a goal by no run that the model as written can follow");
  }
  Result result{query.name, Verdict::Holds};
  addEvidence(query, answer, counterexample(query, answer, false), result);
  return result;
}

Result Judge::judge(Id id, const Answer& answer) const {
  const Query& query = original_.queries[id];
  if (!answer.findings.empty()) {
    return judgeFindings(query, answer);
  }
  const bool isViolated = answer.verdict == Verdict::Violated;
  if (isViolated && answer.trace && (answer.fullLength || isLongViolation(original_, query, *answer.trace))) {
    return judgeLongRun(query, answer, transformed_.lift(*answer.trace, {query.name}));
  }
  if (answer.verdict == Verdict::Bounded) {
    return {.property = query.name,
            .verdict = Verdict::Bounded,
            .reason = answer.reason,
            .unreached = unreached(query, answer)};
  }
  const bool exact = runs_ == Runs::All && answer.approximateRule == none;
  const bool earnsHolds = answer.verdict == Verdict::Holds && (exact || provesHolds(query));
  // Of a search that has only some runs, the goals that it has reached still count.
  if (needsWitnesses(query) &&
      (earnsHolds || (runs_ == Runs::Some && (!answer.goalRuns.empty() || !answer.unreached.empty())))) {
    return judgeReachedGoals(query, answer);
  }
  const std::optional<Run> run = counterexample(query, answer, !exact || answer.boundRule != none);
  const bool byRun = isViolated && run && refutes(original_, *run, query);
  if (isViolated && answer.trace && !byRun && !query.isProbe) {
    requireRefutation(query, answer, *answer.trace);
  }
  const bool byChain = isViolated && (exact || provesViolation(query)) && (!answer.trace || run);
  if (!earnsHolds && !byRun && !byChain) {
    return {.property = query.name,
            .reason = answer.verdict == Verdict::Unknown ? answer.reason : doubt(answer),
            .mayHaveMore = true};
  }
  // The runs beyond a bound could break what holds, or reach what was not reached, but take no run away. An engine
  // counts no state in which a bound is reached as the end of a run.
  const bool outlastsBound =
      byRun || onlyForbids(original_, query, isViolated) || (isViolated && isAboutEnds(original_, query));
  const bool isBounded = runs_ == Runs::All && answer.boundRule != none && !outlastsBound;
  Result result = isBounded ? boundedResult(query.name, transformed_.model.rules[answer.boundRule])
                            : Result{query.name, answer.verdict};
  if (!isBounded) {
    addEvidence(query, answer, run, result);
  }
  result.unreached = unreached(query, answer);
  return result;
}

} // namespace lowerc::driver
