#include "tools/lowerc/check/judge.h"

#include "backends/common/engine.h"
#include "ir/analysis/features.h"
#include "ir/core/expr_printer.h"
#include "ir/semantics/replay.h"
#include "tools/lowerc/check/ledger.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Resolution;
using backends::Stop;

namespace {

/// Whether it matters where control is at the end of a counterexample.
bool isAboutProgress(const Query& query) {
  return match(
      query.claim,
      [](const FairFormula& fair) { return fair.formula.contains([](const Formula& part) { return part.is(EF); }); },
      [](MonitorClaim) { return false; }, [](DeadlockFreedom) { return true; });
}

} // namespace

Result stoppedResult(const std::string& property, const Stop& stop) {
  Result result{.property = property, .mayHaveMore = true};
  result.setStop(stop);
  return result;
}

Grounds Judge::groundsOf(const Query& query, const Answer& answer) const {
  Grounds grounds{claimOf(problemOf(original_, query)), answer.resolution};
  if (answer.approximateRule != none) {
    const auto addsOnlyReturns = [](const Rule& rule) {
      return !rule.isApproximate() || rule.approximation().kind == Approximation::Kind::Return;
    };
    grounds.added =
        llvm::all_of(transformed_.model.rules, addsOnlyReturns) ? Grounds::Added::Returns : Grounds::Added::Anything;
  }
  if (answer.isPartial || transformed_.direction == passes::Direction::Under ||
      (transformed_.direction == passes::Direction::Truncated && answer.approximateRule != none)) {
    const bool needsAllStarts =
        query.monitor() == none && llvm::any_of(original_.fields, std::mem_fn(&Field::arbitrary));
    grounds.dropped = needsAllStarts ? Grounds::Dropped::Starts : Grounds::Dropped::Runs;
  }
  grounds.isAtBound = answer.isStopped() ? answer.stop.cause == Stop::Cause::Bound : answer.boundRule != none;
  return grounds;
}

Result Judge::resultOf(const Query& query, const Answer& answer, const Grounds& grounds) const {
  Result result{query.name, conclude(grounds)};
  if (result.isDecided()) {
    return result;
  }
  result.mayHaveMore = result.verdict == Verdict::Unknown;
  Grounds ifClear = grounds;
  ifClear.isClearWithinBounds = true;
  if (answer.isStopped()) {
    result.setStop(answer.stop);
    if (answer.approximateRule != none && answer.stop.cause == Stop::Cause::Incomplete) {
      result.approximation = transformed_.model.rules[answer.approximateRule].approximation();
    }
  } else if (conclude(ifClear) == Verdict::Bounded) {
    const Rule& rule = transformed_.model.rules[answer.boundRule];
    const std::string lead = result.verdict == Verdict::Bounded
                                 ? ""
                                 : "a bound is reached, and a violation within the bounds is not ruled out; ";
    result.setStop({Stop::Cause::Bound, lead + "at " + rule.origin.place.str() + ", " + rule.bound.reason, rule.bound});
  } else if (grounds.dropped != Grounds::Dropped::Nothing && grounds.added == Grounds::Added::Nothing &&
             !answer.trace) {
    result.reason = "only some runs were searched, and those do not settle it";
  } else {
    const Obstacle obstacle = evidence_.obstacleIn(answer.trace, answer);
    const char* finding = answer.resolution == Resolution::Proved
                              ? "it holds in an approximation, which proves nothing for this kind of property; "
                          : answer.trace
                              ? "only a trace that may be spurious was found; "
                              : "it fails in an approximation, which proves nothing for this kind of property; ";
    result.reason = finding + obstacle.text;
    result.approximation = obstacle.approximation;
  }
  return result;
}

std::vector<Result::Unreached> Judge::describeGoals(const Query& query,
                                                    const std::vector<std::size_t>& positions) const {
  const std::optional<Reachability> problem = reachabilityOf(original_, query);
  if (positions.empty() || !problem || problem->monitor != none) {
    return {};
  }
  const ExprPrinter print(original_, ExprPrinter::Names::Source);
  std::vector<Result::Unreached> missed;
  for (const std::size_t position : positions) {
    const Expr& goal = problem->targets[position].condition;
    const Origin& origin = goal.is(Op::Predicate) ? original_.predicates[goal.id()].origin : query.origin;
    missed.push_back(
        {.what = print(goal), .place = origin.place, .path = original_.pathOf(origin.element), .position = position});
    for (Id element = origin.element; element != none; element = original_.outline[element].parent) {
      missed.back().lineage.push_back(element);
    }
  }
  return missed;
}

Result Judge::judgeFindings(const Query& query, const Answer& answer, Grounds grounds) const {
  std::vector<Result::Finding> findings;
  std::vector<Result::Unconfirmed> unconfirmed;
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
    if (violations.empty() && !evidence_.isApproximate(finding.trace)) {
      rejectEvidence(query, "an engine has given a trace that shows no violation");
    }
    for (const EventSite& violation : violations) {
      const std::optional<EventSite> cause = causeOf(original_, violation, lifted);
      if (confirmed.contains(keyOf(violation, cause))) {
        continue;
      }
      const std::optional<Run> run = evidence_.offendingRun(lifted, monitor, monitor.edges[finding.edge]);
      if (!run) {
        evidence_.requireReplay(query, finding.trace, {query.name, finding.edge}, [&](const Run& replayed) {
          return endsInViolation(original_, replayed, monitor, monitor.edges[finding.edge]);
        });
        const Obstacle obstacle = evidence_.obstacleIn(finding.trace, answer);
        unconfirmed.push_back({violation, obstacle.text, obstacle.approximation});
        continue;
      }
      confirmed.insert(keyOf(violation, cause));
      findings.push_back({violation, cause, describe(original_, *run, query)});
      if (violation.event.empty()) {
        findings.back().trace.controlLocations = controlLocationsIn(original_, run->finalState());
      }
    }
  }
  grounds.replay = findings.empty() ? Grounds::Replay::Spurious : Grounds::Replay::Decisive;
  Result result = resultOf(query, answer, grounds);
  result.mayHaveMore = answer.mayHaveMore || grounds.isAtBound || grounds.dropped != Grounds::Dropped::Nothing;
  result.findings = std::move(findings);
  result.unconfirmed = std::move(unconfirmed);
  tidyFindings(result);
  return result;
}

void Judge::addRuns(const Query& query, const Answer& answer, const std::optional<Run>& run, bool isExact,
                    Result& result) const {
  if (run) {
    result.trace = describe(original_, *run, query);
    if (isAboutProgress(query)) {
      result.trace->controlLocations = controlLocationsIn(original_, run->finalState());
    }
  }
  if (answer.witness) {
    if (const std::optional<Run> shown = evidence_.realRun(transformed_.lift(*answer.witness, {query.name}), &query)) {
      result.witness = describe(original_, *shown, query);
    } else {
      evidence_.requireReplay(query, *answer.witness, {query.name});
    }
  }
  result.strategies = answer.strategies;
  if (!isExact) {
    return;
  }
  for (const backends::IndistinguishableRun& alike : answer.indistinguishable) {
    if (const std::optional<Run> other = evidence_.realRun(transformed_.lift(alike.trace))) {
      const auto nameOf = [&](Id agent) { return original_.agents[agent].name; };
      result.indistinguishable.push_back({mapToVector(alike.agents, nameOf), describe(original_, *other, query)});
    } else {
      evidence_.requireReplay(query, alike.trace, {});
    }
  }
}

/// A run too long to replay shows a violation only if the model is exact. Its beginning is still replayed.
Result Judge::judgeLongRun(const Query& query, const Answer& answer, const Trace& trace, Grounds grounds) const {
  const Trace lifted = transformed_.lift(trace, {query.name});
  const bool isConfirmable = evidence_.isExact(lifted) &&
                             (answer.fullLength ? answer.approximateRule == none : !evidence_.isApproximate(trace));
  std::optional<SourceTrace> shown;
  if (!answer.fullLength && evidence_.isExact(lifted)) {
    shown = replayViolation(original_, query, lifted);
  } else if (const std::optional<Run> run = isConfirmable ? evidence_.realRun(lifted) : std::nullopt) {
    shown = describe(original_, *run, query);
    shown->gap = {shown->steps.size(), answer.fullLength.value_or(0) - shown->steps.size(), true};
    shown->monitorPath.clear();
    shown->framings.clear();
  }
  if (!shown && isConfirmable) {
    rejectEvidence(query, "an engine has given a long trace that shows no violation");
  }
  grounds.replay = shown ? Grounds::Replay::Decisive : Grounds::Replay::Spurious;
  Result result = resultOf(query, answer, grounds);
  result.trace = std::move(shown);
  return result;
}

Result Judge::judgeReachedGoals(const Query& query, const Answer& answer, const Grounds& grounds) const {
  std::vector<std::size_t> open;
  // A run that is too long to replay counts as it does for a violation: the model is exact.
  if (!answer.fullLength) {
    const bool mayBeSpurious = grounds.added != Grounds::Added::Nothing;
    const Stop stop = backends::stopOf([&] { open = evidence_.goalsWithoutWitness(query, answer, mayBeSpurious); });
    if (!stop.empty()) {
      return stoppedResult(query.name, {stop.cause, "the run to a goal cannot be replayed, since " + stop.reason});
    }
  }
  Result result = resultOf(query, answer, grounds);
  if (result.verdict != Verdict::Holds) {
    result.unreached = describeGoals(query, open);
    return result;
  }
  if (!open.empty()) {
    rejectEvidence(query, "an engine has reached a goal by no run that the model as written can follow");
  }
  addRuns(query, answer, evidence_.counterexample(query, answer, false), false, result);
  return result;
}

Result Judge::judge(Id id, const Answer& answer, bool isClearWithinBounds) const {
  const Query& query = original_.queries[id];
  Grounds grounds = groundsOf(query, answer);
  const bool seeksGoals = grounds.claim == Claim::Possibility && reachabilityOf(original_, query);
  // A goal that is not reached within the bounds may lie beyond them, whatever else is known.
  grounds.isClearWithinBounds = seeksGoals || isClearWithinBounds;
  const bool isRefuted = answer.resolution == Resolution::Refuted;
  const bool hasAllRuns = grounds.dropped == Grounds::Dropped::Nothing;
  const bool isExact = hasAllRuns && grounds.added == Grounds::Added::Nothing;
  if (!answer.findings.empty()) {
    return judgeFindings(query, answer, grounds);
  }
  if (isRefuted && answer.trace && (answer.fullLength || isLongViolation(original_, query, *answer.trace))) {
    return judgeLongRun(query, answer, *answer.trace, grounds);
  }
  // Of a search that has only some runs, the goals that it has reached still count.
  const bool hasSomeGoals = !hasAllRuns && (!answer.goalRuns.empty() || !answer.unreached.empty());
  if (seeksGoals && !query.isProbe && (hasSomeGoals || conclude(grounds) == Verdict::Holds)) {
    return judgeReachedGoals(query, answer, grounds);
  }
  const std::optional<Run> run = evidence_.counterexample(query, answer, !isExact || grounds.isAtBound);
  if (isRefuted && run && refutes(original_, *run, query)) {
    grounds.replay = Grounds::Replay::Decisive;
  } else if (isRefuted && answer.trace) {
    grounds.replay = run ? Grounds::Replay::Real : Grounds::Replay::Spurious;
    if (!query.isProbe) {
      evidence_.requireRefutation(query, answer, *answer.trace, hasAllRuns);
    }
  }
  Result result = resultOf(query, answer, grounds);
  if (result.isDecided()) {
    addRuns(query, answer, run, isExact, result);
  }
  if (result.verdict != Verdict::Unknown) {
    result.unreached = describeGoals(query, answer.unreached);
  }
  return result;
}

} // namespace lowerc::driver
