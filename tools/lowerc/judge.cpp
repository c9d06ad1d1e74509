#include "tools/lowerc/judge.h"

#include "ir/expr_printer.h"
#include "ir/features.h"

#include <algorithm>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Verdict;

namespace {

/// Whether the formula, or its negation if not `positive`, only forbids states. Only such a formula survives the
/// removal of runs: one about what must happen does not, since a state that loses its steps starts to loop.
bool onlyForbids(const Expr& formula, bool positive) {
  if (!formula.isModal()) {
    return true;
  }
  if (!isConnective(formula.op()) && !formula.is(positive ? Op::AG : Op::EF)) {
    return false;
  }
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    const bool flips = formula.is(Op::Not) || (formula.is(Op::Implies) && index == 0);
    if (!onlyForbids(formula[index], positive != flips)) {
      return false;
    }
  }
  return true;
}

bool onlyForbids(const Model& model, const Query& query, bool positive) {
  if (query.kind == Query::Kind::Monitor) {
    return model.monitors[query.monitor].kind == (positive ? Monitor::Kind::Never : Monitor::Kind::Goal);
  }
  return query.kind == Query::Kind::Formula && onlyForbids(query.formula, positive);
}

} // namespace

bool Judge::provesHolds(const Query& query) const {
  if (runs_ == Runs::All) {
    return onlyForbids(original_, query, true);
  }
  // A formula must hold in the initial states that were left out, too.
  return onlyForbids(original_, query, false) &&
         (query.kind == Query::Kind::Monitor || Features(original_).use(Feature::ArbitraryStart) == nullptr);
}

bool Judge::provesViolation(const Query& query) const {
  return onlyForbids(original_, query, runs_ == Runs::Some);
}

std::optional<Run> Judge::realRun(const Trace& trace) const {
  const Trace lifted = transformed_.lift(trace);
  const auto isExact = [&](const Step& step) { return relevance_.approximationOf(step.rule).empty(); };
  try {
    return std::all_of(lifted.steps.begin(), lifted.steps.end(), isExact) ? replay(original_, lifted) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt; // Data that was sliced away has outgrown exact arithmetic.
  }
}

std::string Judge::doubt(const Answer& answer) const {
  Id culprit = answer.approximateRule;
  const std::vector<Rule>& rules = transformed_.model.rules;
  for (const Step& step : answer.trace ? answer.trace->steps : std::vector<Step>()) {
    culprit = rules[step.rule].approximation().empty() ? culprit : step.rule;
  }
  if (culprit == none) {
    return "the engine's trace could not be replayed on the model as written";
  }
  const std::string finding =
      answer.verdict == Verdict::Holds ? "it holds in an approximation, which proves nothing for this kind of property"
      : answer.trace                   ? "only a trace that may be spurious was found"
                                       : "it fails in an approximation, which proves nothing for this kind of property";
  return finding + "; at " + rules[culprit].origin.place.str() + ", " + rules[culprit].approximation();
}

void Judge::addUnreached(const Query& query, const Answer& answer, Result& result) const {
  const ExprPrinter print(original_, ExprPrinter::Names::Source);
  const std::vector<Expr> goals = query.formula.conjuncts();
  const std::vector<Expr> transformedGoals =
      transformed_.model.queries[findNamed(transformed_.model.queries, query.name)].formula.conjuncts();
  // A pass may have merged goals, and then positions no longer match.
  for (std::size_t index = 0; goals.size() == transformedGoals.size() && index < goals.size(); ++index) {
    if (std::find(answer.unreached.begin(), answer.unreached.end(), index) != answer.unreached.end()) {
      const Expr& goal = goals[index][0];
      const Origin& origin = goal.is(Op::Predicate) ? original_.predicates[goal.id()].origin : query.origin;
      result.unreached.push_back({print(goal), origin.place, original_.pathOf(origin.element)});
    }
  }
}

Result Judge::judge(Id id, const Answer& answer) const {
  const Query& query = original_.queries[id];
  Result result{.property = query.name, .verdict = answer.verdict, .reason = answer.reason};
  if (answer.verdict == Verdict::Unknown) {
    return result;
  }
  const bool exact = runs_ == Runs::All && answer.approximateRule == none;
  const std::optional<Run> run = answer.trace ? realRun(*answer.trace) : std::nullopt;
  bool earned = exact || provesHolds(query);
  if (answer.verdict == Verdict::Violated) {
    const bool byRun = run && refutes(original_, *run, query);
    earned = byRun || ((exact || provesViolation(query)) && (run || !answer.trace));
  }
  if (!earned) {
    return {.property = query.name, .reason = doubt(answer)};
  }
  if (run) {
    result.trace = describe(original_, *run, query);
  }
  for (const backends::Lookalike& lookalike : answer.lookalikes) {
    if (const std::optional<Run> other = exact ? realRun(lookalike.trace) : std::nullopt) {
      result.lookalikes.push_back({{}, describe(original_, *other, query)});
      for (const Id agent : lookalike.agents) {
        result.lookalikes.back().agents.push_back(original_.agents[agent].name);
      }
    }
  }
  addUnreached(query, answer, result);
  return result;
}

} // namespace lowerc::driver
