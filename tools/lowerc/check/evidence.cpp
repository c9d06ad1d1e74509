#include "tools/lowerc/check/evidence.h"

#include "backends/engines/smt/engine.h"
#include "ir/analysis/taint.h"
#include "ir/logic/formulas.h"
#include "ir/semantics/replay.h"
#include "passes/optimise/retracing.h"
#include "tools/lowerc/check/conclude.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;

namespace {

/// Data that was sliced away may differ from one round of a loop to the next.
bool isClosed(const Run& run) {
  return !run.loopStart || run.stateAfter(*run.loopStart) == run.finalState();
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
  const bool hasJointActions = llvm::any_of(model.rules, std::mem_fn(&Rule::mayHalt));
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

Obstacle obstacleAt(const Rule& rule, const Approximation& approximation) {
  return {approximation, "at " + rule.origin.place.str() + ", " + approximation.reason};
}

} // namespace

void rejectEvidence(const Query& query, const std::string& defect) {
  throw Error(code::internal, query.origin.place, "for " + inQuotes(query.name) + ", " + defect);
}

bool Evidence::isExact(const Trace& lifted) const {
  return llvm::all_of(lifted.steps, [&](const Step& step) { return relevance_.approximationOf(step.rule).empty(); });
}

std::optional<Run> Evidence::realRun(const Trace& lifted, const Query* query) const {
  try {
    if (isExact(lifted)) {
      return replay(original_, lifted);
    }
    std::optional<Run> run = query != nullptr ? replay(original_, lifted) : std::nullopt;
    return run && RunTaint(original_, *run).leavesCertain(*query) ? std::move(run) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt; // Data that was sliced away has outgrown exact arithmetic.
  }
}

bool Evidence::isApproximate(const Trace& trace) const {
  return llvm::any_of(trace.steps,
                      [&](const Step& step) { return transformed_.model.rules[step.rule].isApproximate(); });
}

void Evidence::requireReplay(const Query& query, const Trace& trace, const passes::Aim& aim,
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

void Evidence::requireRefutation(const Query& query, const Answer& answer, const Trace& trace, bool hasAllRuns) const {
  // Where runs were left out, one can seem to end or to be endless although it does not have to.
  const bool isFaithful = hasAllRuns && (!std::holds_alternative<FairFormula>(query.claim) ||
                                         (answer.approximateRule == none && answer.boundRule == none));
  const bool mustRefute =
      isShownByOneRun(original_, query) && (isFaithful || claimOf(problemOf(original_, query)) == Claim::Safety);
  requireReplay(query, trace, {query.name}, [&](const Run& run) {
    return !mustRefute || !isClosed(run) ||
           mayRefute(original_, run, query, !isSeenToMove(original_, run.finalState()));
  });
}

std::optional<Run> Evidence::counterexample(const Query& query, const Answer& answer, bool mustClose) const {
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

std::optional<Run> Evidence::offendingRun(const Trace& lifted, const Monitor& monitor,
                                          const Monitor::Edge& edge) const {
  try {
    std::optional<Run> run = replay(original_, lifted);
    const bool isReal = run && endsInViolation(original_, *run, monitor, edge) &&
                        (isExact(lifted) || RunTaint(original_, *run).leavesCertain(edge));
    return isReal ? std::move(run) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Obstacle> Evidence::decisiveValueIn(const Trace& trace) const try {
  const std::optional<Run> run = isApproximate(trace) ? replay(original_, transformed_.lift(trace, {})) : std::nullopt;
  const RunTaint::Source source = run ? RunTaint(original_, *run).decisive() : RunTaint::Source();
  return source.approximation != nullptr ? std::optional(obstacleAt(*source.rule, *source.approximation))
                                         : std::nullopt;
} catch (const Error&) {
  return std::nullopt; // Data that was sliced away has outgrown exact arithmetic.
}

Obstacle Evidence::obstacleIn(const std::optional<Trace>& trace, const Answer& answer) const {
  const llvm::ArrayRef<Trace> runs = trace ? llvm::ArrayRef<Trace>(*trace) : llvm::ArrayRef<Trace>(answer.goalRuns);
  const std::vector<Rule>& rules = transformed_.model.rules;
  Id culprit = answer.approximateRule;
  // What a pass has approximated, the solver may still decide. So an approximation of the source says more.
  bool isOfSource = false;
  for (const Trace& run : runs) {
    if (std::optional<Obstacle> decisive = decisiveValueIn(run)) {
      return *decisive;
    }
    for (const Step& step : run.steps) {
      if (!rules[step.rule].isApproximate()) {
        continue;
      }
      if (const bool isOwn = hasApproximation(original_, rules[step.rule].approximation()); isOwn || !isOfSource) {
        culprit = step.rule;
        isOfSource = isOwn;
      }
    }
  }
  if (culprit != none) {
    return obstacleAt(rules[culprit], rules[culprit].approximation());
  }
  // A pass may have found that the values of an approximate parameter are alike, and left only one.
  const Trace lifted = trace ? transformed_.lift(*trace, {}) : Trace();
  for (const Step& step : llvm::reverse(lifted.steps)) {
    if (const Approximation& why = relevance_.approximationOf(step.rule); !why.empty()) {
      return obstacleAt(original_.rules[step.rule], why);
    }
  }
  const char* unconfirmed = "the run cannot be confirmed on the model as written";
  return {unconfirmed, unconfirmed};
}

} // namespace lowerc::driver
