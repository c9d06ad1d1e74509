#include "backends/emitters/ispl/formulas.h"

#include "backends/emitters/ispl/fairness.h"
#include "ir/core/diagnostics.h"

#include <algorithm>

namespace lowerc::backends {

using namespace ir;

namespace {

bool asksWhatEnvironmentKnows(const Model& model, const Expr& formula) {
  return formula.contains([&](const Expr& node) {
    if (!isEpistemic(node.op())) {
      return false;
    }
    const std::vector<Id> knowers = node.is(Op::Knows) ? std::vector{node.id()} : model.groups[node.id()].agents;
    return std::find(knowers.begin(), knowers.end(), environment) != knowers.end();
  });
}

/// Whether the formula is written with connectives in ISPL, rather than as one atom.
bool staysApart(const Expr& expr) {
  const auto isPredicate = [](const Expr& node) { return node.is(Op::Predicate); };
  return expr.isModal() || (isConnective(expr.op()) && expr.contains(isPredicate));
}

bool has(const Expr& formula, bool (*test)(Op)) {
  return formula.contains([&](const Expr& node) { return test(node.op()); });
}

bool isAboutEveryState(const Model& model, const Expr& node) {
  return node.is(Op::DistributedKnowledge) && model.groups[node.id()].agents.empty();
}

} // namespace

IsplFormulas::IsplFormulas(const FlatModel& flat, IsplNames& names)
    : flat_(flat), names_(names), features_(flat.model()), fairness_(commonFairness(flat.model())) {
  const auto isCtl = [](const Expr& condition) {
    return !has(condition, isPathQuantifier) && !has(condition, isStrategic);
  };
  if (!std::all_of(fairness_.begin(), fairness_.end(), isCtl)) {
    fairness_.clear();
  }
}

Expr IsplFormulas::restated(const Query& query) const {
  const FairFormula fair = fairFormulaOf(flat_.model(), query);
  Expr formula = fair.conditions == fairness_ ? fair.formula : withFairnessSpelledOut(fair);
  if (!has(formula, isPathQuantifier)) {
    return formula;
  }
  return formula.rewrite([](const Expr& node) { return isBranching(node.op()) ? asQuantifierOverRuns(node) : node; });
}

std::string IsplFormulas::obstacleInLogic(const Query& query) const {
  const Model& model = flat_.model();
  const auto [formula, conditions] = fairFormulaOf(model, query);
  if (asksUniformStrategy(model, formula)) {
    return "it is about uniform strategies, which only an option of MCMAS asks for";
  }
  const Expr whole = restated(query);
  if (!has(whole, isPathQuantifier)) {
    return "";
  }
  const bool isSpelledOut = conditions != fairness_;
  const auto isBeyond = [&](const Expr& node) {
    return isStrategic(node.op()) || isAboutEveryState(model, node) || (isSpelledOut && node.is(Op::CommonKnowledge));
  };
  if (whole.contains(isBeyond)) {
    return isSpelledOut ? "it has fairness conditions that other properties lack; emit it alone"
                        : "CTL* has no strategies, and no O";
  }
  const auto isTimeless = [](const Expr& node) { return isPathQuantifier(node.op()) && !isPathFormula(node[0]); };
  if (model.haltsWhenStuck && whole.contains(isTimeless)) {
    return "MCMAS would take A or E before a condition on a state to say nothing";
  }
  const bool seesHalts =
      conditions.empty() ? has(formula, isBranching) : isSpelledOut && has(allOf(conditions), isBranching);
  return model.haltsWhenStuck && seesHalts ? "it has operators of CTL, which see runs that halt, and of CTL*" : "";
}

std::string IsplFormulas::obstacle(const Query& query, bool keepsKnowledge) const {
  const Model& model = flat_.model();
  const auto isArbitrary = [](const Variable& variable) { return !variable.initial; };
  const auto isMonitor = [](const Variable& variable) { return variable.cell.object == none; };
  const std::vector<Variable>& variables = flat_.variables();
  if (query.kind == Query::Kind::Monitor && model.monitors[query.monitor].kind == Monitor::Kind::Goal &&
      (!model.initially.isTrue() || std::any_of(variables.begin(), variables.end(), isArbitrary))) {
    return "a goal needs one run from any initial state, and ISPL asks about all of them";
  }
  if (std::string problem = query.kind == Query::Kind::Formula ? obstacleInLogic(query) : ""; !problem.empty()) {
    return problem;
  }
  const bool isInvariant = query.formula.isPlain(Op::AG) && model.fairness.empty();
  if (query.kind == Query::Kind::Formula && !isInvariant && !flat_.excluded.isFalse()) {
    return "the model has an assumption, under which only AG p keeps its meaning";
  }
  if (asksKnowledge(query.formula) && !keepsKnowledge) {
    return "an agent's actions would depend on something that it does not observe";
  }
  if (asksWhatEnvironmentKnows(model, query.formula) && !model.agents[environment].observesAll) {
    return "Environment would see everything";
  }
  if (asksWhatEnvironmentKnows(model, query.formula) && std::any_of(variables.begin(), variables.end(), isMonitor)) {
    return "Environment would see the monitors; emit this property alone";
  }
  if (query.formula.contains([](const Expr& node) { return isStrategic(node.op()); })) {
    if (const Features::Use* use = features_.firstOf({Feature::Choices, Feature::SharedChoices})) {
      return use->explain() + ", which ISPL would give to the rule's agent";
    }
    return model.haltsWhenStuck ? "ISPL lets a coalition win in a state that halts" : "";
  }
  return "";
}

std::string IsplFormulas::atom(const std::string& wanted, const Expr& condition) {
  atoms_.push_back({names_.declare(wanted), condition});
  return atoms_.back().name;
}

std::string IsplFormulas::stuck() {
  if (stuck_.empty()) {
    std::vector<Expr> disabled = {!flat_.excluded};
    for (const Transition& transition : flat_.transitions) {
      disabled.push_back(!transition.isPossible());
    }
    stuck_ = atom("stuck", allOf(disabled));
  }
  return stuck_;
}

std::string IsplFormulas::query(const Query& query) {
  if (query.kind == Query::Kind::DeadlockFree) {
    const std::string premise = stuck();
    return "AG (" + premise + " -> " + atom("all_final", flat_.final) + ")";
  }
  if (query.kind == Query::Kind::Formula && flat_.excluded.isFalse()) {
    const Expr whole = restated(query);
    return isLtl(whole) ? "LTL " + formula(whole[0], query.name)
                        : (has(whole, isPathQuantifier) ? "CTL* " : "") + formula(whole, query.name);
  }
  if (query.kind == Query::Kind::Formula) {
    return "AG " + atom(query.name, flat_.excluded || flat_.grounding.ground(query.formula[0]));
  }
  const Monitor& monitor = flat_.model().monitors[query.monitor];
  const Expr marked = flat_.monitors.at(query.monitor).marked && !flat_.excluded;
  if (monitor.kind == Monitor::Kind::Accept) {
    const std::string premise = stuck();
    const std::string accepts = "AG (" + premise + " -> " + atom(monitor.name + " accepts", marked) + ")";
    const Expr offending = flat_.monitors.at(query.monitor).offending && !flat_.excluded;
    return accepts + (offending.isFalse() ? "" : " and AG !" + atom(monitor.name + " broken", offending));
  }
  return monitor.kind == Monitor::Kind::Goal ? "EF " + atom(monitor.name + " reached", marked)
                                             : "AG !" + atom(monitor.name + " broken", marked);
}

std::string IsplFormulas::operand(const Expr& expr, const std::string& context) {
  const bool bare = !staysApart(expr) || isEpistemic(expr.op());
  return bare ? formula(expr, context) : "(" + formula(expr, context) + ")";
}

std::string IsplFormulas::formula(const Expr& expr, const std::string& context) {
  if (!staysApart(expr)) {
    const auto [entry, isNew] = known_.try_emplace(expr);
    if (isNew) {
      const bool named = expr.is(Op::Predicate);
      entry->second =
          atom(named ? flat_.model().predicates[expr.id()].name : context + " atom", flat_.grounding.ground(expr));
    }
    return entry->second;
  }
  std::vector<std::string> parts;
  for (const Expr& part : expr.operands()) {
    parts.push_back(isEpistemic(expr.op()) ? formula(part, context) : operand(part, context));
  }
  if (isConnective(expr.op()) || expr.is(Op::Until)) {
    return expr.is(Op::Not) ? "!" + parts[0] : join(parts, " " + std::string(spelling(expr.op())) + " ");
  }
  return modality(expr, parts);
}

std::string IsplFormulas::modality(const Expr& expr, const std::vector<std::string>& parts) const {
  const std::string word(spelling(expr.op()));
  if (isAboutEveryState(flat_.model(), expr)) {
    return "O(Environment, " + parts[0] + ")";
  }
  if (isEpistemic(expr.op())) {
    return word + "(" + (expr.is(Op::Knows) ? names_.agent(expr.id()) : names_.group(expr.id())) + ", " + parts[0] +
           ")";
  }
  const std::string coalition = isStrategic(expr.op()) ? "<" + names_.coalition(expr.id()) + ">" : "";
  if (parts.size() == 2) {
    return (coalition.empty() ? word : coalition) + "(" + join(parts, " U ") + ")";
  }
  return coalition + word + " " + parts[0];
}

} // namespace lowerc::backends
