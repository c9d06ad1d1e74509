#include "backends/emitters/promela/claims.h"

#include "backends/emitters/promela/ltl.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

namespace lowerc::backends::promela {

using namespace ir;
using Reading = Claim::Reading;

namespace {

constexpr const char* cannotTellStuck = "a rule has too many joint actions to tell where a run is stuck";

void requireStatable(bool isStatable, const std::string& why) {
  if (!isStatable) {
    throw Error(code::omittedProperty, {}, why);
  }
}

std::string labelOf(const Automaton& automaton, Id state) {
  return (automaton[state].isAccepting ? "accept__" : "wait__") + std::to_string(state);
}

/// The formula that all runs must satisfy, if it only forbids states: the condition that it forbids.
std::optional<Expr> forbiddenBy(const Formula& formula) {
  std::vector<Expr> forbidden;
  for (const Formula& part : formula.conjuncts()) {
    if (!part.isPlain(Temporal::Always)) {
      return std::nullopt;
    }
    forbidden.push_back(!part[0].condition());
  }
  return anyOf(forbidden);
}

} // namespace

Expr Claims::isStuck() const {
  requireStatable(state_.isBlocked.isFalse(), cannotTellStuck);
  return !state_.moves;
}

Expr Claims::ends() const {
  requireStatable(state_.isBlocked.isFalse() || flat_.model().haltsWhenStuck, cannotTellStuck);
  return !state_.moves && (Expr::boolean(flat_.model().haltsWhenStuck) || state_.isAtBound || state_.isExcluded);
}

Claim Claims::watching(const std::string& name, const Expr& condition, Reading reading) {
  Claim claim{spell_.claimName(name), reading};
  claim.body.line(1, "do");
  claim.body.line(1, ":: atomic { " + spell_(state_.counts && condition) + " -> assert(false) }");
  claim.body.line(1, ":: else");
  claim.body.line(1, "od");
  return claim;
}

/// The verifier lists the statements that no run gets to, so one search answers for all goals.
Claim Claims::ofGoals(const std::string& name, const std::vector<Expr>& goals) {
  if (goals.size() == 1) {
    return watching(name, flat_.grounding.ground(goals[0]), Reading::ErrorProves);
  }
  const ExprPrinter print(flat_.model(), ExprPrinter::Names::Source);
  Claim claim{spell_.claimName(name), Reading::CoverageProves};
  claim.body.line(1, "do");
  for (const Expr& goal : goals) {
    claim.body.comment(1, print(goal));
    claim.body.line(1, ":: atomic { " + spell_(state_.counts && flat_.grounding.ground(goal)) + " -> false }");
  }
  claim.body.line(1, ":: true");
  claim.body.line(1, "od");
  return claim;
}

Claim Claims::ofAllRuns(const std::string& name, const Formula& formula, const std::vector<Expr>& fairness,
                        Reading reading) {
  if (const std::optional<Expr> forbidden = fairness.empty() ? forbiddenBy(formula) : std::nullopt) {
    return watching(name, *forbidden, reading);
  }
  const Formula isEndless = fairness.empty() || ends().isFalse() ? Expr() : Formula::apply(Temporal::Always, {!ends()});
  const Automaton automaton = automatonFor(isEndless && !formula, fairness);
  Claim claim{spell_.claimName(name), reading};
  const auto writeEdges = [&](const AutomatonState& state, const Expr& also) {
    for (const auto& [target, when] : state.edges) {
      claim.body.line(1, ":: " + spell_(also && when) + " -> goto " + labelOf(automaton, target));
    }
  };
  if (!state_.hasStarted.isTrue()) {
    claim.body.line(1, "do");
    claim.body.line(1, ":: " + spell_(!state_.hasStarted));
    writeEdges(automaton.front(), state_.hasStarted);
    claim.body.line(1, "od;");
  }
  for (Id state = 0; state < countOf(automaton); ++state) {
    claim.body.line(0, labelOf(automaton, state) + ":");
    claim.body.line(1, "do");
    writeEdges(automaton[state], Expr());
    if (automaton[state].edges.empty()) {
      claim.body.line(1, ":: false");
    }
    claim.body.line(1, "od;");
  }
  return claim;
}

Claim Claims::ofReachability(const std::string& name, const Reachability& problem) {
  if (problem.seeksGoals() && problem.monitor == none) {
    const std::vector<Expr> goals = mapToVector(problem.targets, &Reachability::Target::condition);
    return goals.empty() ? watching(name, Expr::boolean(false), Reading::ErrorRefutes) : ofGoals(name, goals);
  }
  if (problem.targets.front().kind == Reachability::Target::Kind::Deadlock) {
    // As its target says, but with the file's own name for the final states.
    const Expr deadlock =
        state_.hasEnded.isTrue() ? Expr::boolean(false) : !state_.hasEnded && isStuck() && !state_.isAtBound;
    return watching(name, deadlock, Reading::ErrorRefutes);
  }
  std::vector<Expr> hits;
  for (const FlatTarget& target : targetsIn(flat_, problem)) {
    hits.push_back(target.isEnd && !target.condition.isFalse() ? target.condition && isStuck() : target.condition);
  }
  return watching(name, anyOf(hits), problem.seeksGoals() ? Reading::ErrorProves : Reading::ErrorRefutes);
}

std::vector<Claim> Claims::ofFormula(const std::string& name, const FairFormula& fair) {
  const auto ground = [&](const Expr& condition) { return flat_.grounding.ground(condition); };
  const Formula& formula = fair.formula;
  std::vector<Expr> fairness;
  for (const Formula& condition : fair.conditions) {
    requireStatable(condition.isAtom(), "a fairness condition is itself a formula");
    fairness.push_back(ground(condition.condition()));
  }
  requireStatable(state_.isExcluded.isFalse() || formula.isPlain(AG) || isLtl(formula) ||
                      (fairness.empty() && goalsOf(formula)),
                  "under an assumption, only AG p, EF p and LTL have a meaning");
  std::vector<Expr> goals;
  std::vector<Formula> ofAll;
  std::vector<Claim> claims;
  for (const Formula& part : formula.conjuncts()) {
    // Fair runs are endless anyway, and what can be reached does not depend on where runs end.
    const bool ignoresEnds = !fairness.empty() || part.isPlain(AG) || part.isPlain(EF);
    const Endings endings{ignoresEnds ? Expr::boolean(false) : ends(), state_.isBlocked};
    const Formula grounded = part.mapAtoms(ground);
    if (const std::optional<Formula> linear = aboutAllRuns(grounded, true, endings)) {
      ofAll.push_back(*linear);
      continue;
    }
    const std::optional<Formula> denied = aboutAllRuns(grounded, false, endings);
    requireStatable(denied.has_value(), "neither it nor its negation is known to be a formula of LTL");
    requireStatable(state_.hasOneStart, "it asks for a run from each of several initial states");
    if (part.isPlain(EF) && fairness.empty()) {
      goals.push_back(part[0].condition());
    } else {
      claims.push_back(ofAllRuns(name, denied.value_or(Expr()), fairness, Reading::ErrorProves));
    }
  }
  if (!claims.empty() && !fairness.empty()) {
    claims.push_back(ofAllRuns(name + " fair run", Expr::boolean(false), fairness, Reading::SilenceExcuses));
  }
  if (!goals.empty()) {
    claims.push_back(ofGoals(name, goals));
  }
  if (!ofAll.empty() || claims.empty()) {
    claims.insert(claims.begin(), ofAllRuns(name, Formula::all(ofAll), fairness, Reading::ErrorRefutes));
  }
  return claims;
}

std::vector<Claim> Claims::of(const Query& query) {
  return match(
      problemOf(flat_.model(), query),
      [&](const Reachability& problem) { return std::vector{ofReachability(query.name, problem)}; },
      [&](const FairFormula& fair) { return ofFormula(query.name, fair); });
}

} // namespace lowerc::backends::promela
