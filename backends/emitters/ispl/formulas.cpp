#include "backends/emitters/ispl/formulas.h"

#include "backends/emitters/common/infix.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"
#include "ir/logic/observation.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Whether the condition is written with connectives in ISPL, rather than as one atom.
bool staysApart(const Expr& expr) {
  return isConnective(expr.op()) && expr.contains([](const Expr& node) { return node.is(Op::Predicate); });
}

bool isAboutEveryState(const Model& model, const Formula& part) {
  return part.is(Epistemic::DistributedKnowledge) && subjectsOf(model, part).empty();
}

/// The fairness conditions that can go into the file's one block: those of all queries, if they have the same.
std::vector<Formula> commonFairness(const Model& model) {
  const auto conditionsOf = [&](const Query& query) {
    return std::holds_alternative<FairFormula>(query.claim) ? fairFormulaOf(model, query).conditions
                                                            : std::vector<Formula>();
  };
  const std::vector<Formula> first = model.queries.empty() ? model.fairness : conditionsOf(model.queries.front());
  const auto hasSame = [&](const Query& query) { return conditionsOf(query) == first; };
  return llvm::all_of(model.queries, hasSame) ? first : std::vector<Formula>();
}

/// A CTL* formula that has the same verdict with no fairness. It must have no strategy or common knowledge.
Formula withFairnessSpelledOut(const FairFormula& fair) {
  const std::vector<Formula> often = mapToVector(fair.conditions, [](const Formula& each) {
    return Formula::apply(Temporal::Always, {Formula::apply(Temporal::Eventually, {each})});
  });
  const Formula isFair = Formula::all(often);
  const Formula isDropped = !Formula::apply(Quantifier::Some, {isFair});
  return isDropped || fair.formula.rewrite([&](const Formula& node) {
    const Formula part = asQuantifierOverRuns(node);
    if (part.is<Quantifier>()) {
      return Formula::apply(part.op(), {part.is(Quantifier::Some) ? isFair && part[0] : !isFair || part[0]});
    }
    return part.is<Epistemic>() ? Formula::apply(part.op(), {isDropped || part[0]}, part.subject()) : part;
  });
}

} // namespace

IsplFormulas::IsplFormulas(const FlatModel& flat, IsplNames& names)
    : flat_(flat), names_(names), features_(flat.model()), fairness_(commonFairness(flat.model())) {
  const auto isCtl = [](const Formula& condition) {
    return !condition.has<Quantifier>() && !condition.has<Strategic>();
  };
  if (!llvm::all_of(fairness_, isCtl)) {
    fairness_.clear();
  }
}

Formula IsplFormulas::restated(const Query& query) const {
  const FairFormula fair = fairFormulaOf(flat_.model(), query);
  Formula formula = fair.conditions == fairness_ ? fair.formula : withFairnessSpelledOut(fair);
  if (!formula.has<Quantifier>()) {
    return formula;
  }
  return formula.rewrite(asQuantifierOverRuns);
}

std::string IsplFormulas::obstacleInLogic(const Query& query) const {
  const Model& model = flat_.model();
  const auto [formula, conditions] = fairFormulaOf(model, query);
  if (Observation(model, query).has(Aspect::UniformStrategies)) {
    return "it is about uniform strategies, which only an option of MCMAS asks for";
  }
  const Formula whole = restated(query);
  if (!whole.has<Quantifier>()) {
    return "";
  }
  const bool isSpelledOut = conditions != fairness_;
  const auto isBeyond = [&](const Formula& node) {
    return node.is<Strategic>() || isAboutEveryState(model, node) ||
           (isSpelledOut && node.is(Epistemic::CommonKnowledge));
  };
  if (whole.contains(isBeyond)) {
    return isSpelledOut ? "it has fairness conditions that other properties lack; emit it alone"
                        : "CTL* has no strategies, and no O";
  }
  const auto isTimeless = [](const Formula& node) { return node.is<Quantifier>() && !isPathFormula(node[0]); };
  if (model.haltsWhenStuck && whole.contains(isTimeless)) {
    return "MCMAS would take A or E before a condition on a state to say nothing";
  }
  const bool seesHalts = conditions.empty() ? formula.has<Ctl>() : isSpelledOut && Formula::all(conditions).has<Ctl>();
  return model.haltsWhenStuck && seesHalts ? "it has operators of CTL, which see runs that halt, and of CTL*" : "";
}

std::string IsplFormulas::obstacle(const Query& query, bool keepsKnowledge) const {
  const Model& model = flat_.model();
  const auto isArbitrary = [](const Variable& variable) { return !variable.initial; };
  const auto isMonitor = [](const Variable& variable) { return variable.cell.object == none; };
  if (query.monitor() != none && model.monitors[query.monitor()].kind == Monitor::Kind::Goal &&
      (!model.initially.isTrue() || llvm::any_of(flat_.variables(), isArbitrary))) {
    return "a goal needs one run from any initial state, and ISPL asks about all of them";
  }
  const auto* fair = std::get_if<FairFormula>(&query.claim);
  if (fair == nullptr) {
    return "";
  }
  if (std::string problem = obstacleInLogic(query); !problem.empty()) {
    return problem;
  }
  const Observation observation(model, query);
  if ((!fair->formula.isPlain(AG) || observation.has(Aspect::Fairness)) && !flat_.excluded.isFalse()) {
    return "the model has an assumption, under which only AG p keeps its meaning";
  }
  if (observation.has(Aspect::Knowledge) && !keepsKnowledge) {
    return "an agent's actions would depend on something that it does not observe";
  }
  if (observation.viewers().contains(environment) && !model.agents[environment].observesAll) {
    return "Environment would see everything";
  }
  if (observation.viewers().contains(environment) && llvm::any_of(flat_.variables(), isMonitor)) {
    return "Environment would see the monitors; emit this property alone";
  }
  if (observation.has(Aspect::Strategies)) {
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
  return match(
      query.claim,
      [&](DeadlockFreedom) {
        const std::string premise = stuck();
        return "AG (" + premise + " -> " + atom("all_final", flat_.final) + ")";
      },
      [&](MonitorClaim claim) {
        return ofMonitor(flat_.model().monitors[claim.monitor], flat_.monitors.at(claim.monitor));
      },
      [&](const FairFormula& fair) {
        if (!flat_.excluded.isFalse()) {
          return "AG " + atom(query.name, flat_.excluded || flat_.grounding.ground(fair.formula[0].condition()));
        }
        const Formula whole = restated(query);
        return isLtl(whole) ? "LTL " + formula(whole[0], query.name)
                            : (whole.has<Quantifier>() ? "CTL* " : "") + formula(whole, query.name);
      });
}

std::string IsplFormulas::ofMonitor(const Monitor& monitor, const FlatMonitor& flat) {
  const Expr marked = flat.marked && !flat_.excluded;
  if (monitor.kind == Monitor::Kind::Accept) {
    const std::string premise = stuck();
    const std::string accepts = "AG (" + premise + " -> " + atom(monitor.name + " accepts", marked) + ")";
    const Expr offending = flat.offending && !flat_.excluded;
    return accepts + (offending.isFalse() ? "" : " and AG !" + atom(monitor.name + " broken", offending));
  }
  return monitor.kind == Monitor::Kind::Goal ? "EF " + atom(monitor.name + " reached", marked)
                                             : "AG !" + atom(monitor.name + " broken", marked);
}

std::string IsplFormulas::condition(const Expr& expr, const std::string& context) {
  if (!staysApart(expr)) {
    const auto [entry, isNew] = known_.try_emplace(expr);
    if (isNew) {
      const bool named = expr.is(Op::Predicate);
      entry->second =
          atom(named ? flat_.model().predicates[expr.id()].name : context + " atom", flat_.grounding.ground(expr));
    }
    return entry->second;
  }
  std::vector<std::string> parts =
      mapToVector(expr.operands(), [&](const Expr& part) { return operand(part, context); });
  return expr.is(Op::Not) ? "!" + parts[0] : join(parts, " " + std::string(spelling(expr.op())) + " ");
}

std::string IsplFormulas::operand(const Formula& part, const std::string& context) {
  const bool isBare = part.isAtom() ? !staysApart(part.condition()) : part.is<Epistemic>();
  return bracketedIf(!isBare, formula(part, context));
}

std::string IsplFormulas::formula(const Formula& part, const std::string& context) {
  std::vector<std::string> parts = mapToVector(part.operands(), [&](const Formula& each) {
    return part.is<Epistemic>() ? formula(each, context) : operand(each, context);
  });
  const std::string word = spelling(part.op());
  const auto prefixed = [&] { return word + " " + parts[0]; };
  const auto until = [&] { return "(" + join(parts, " U ") + ")"; };
  return match(
      part.op(), [&](ir::Atom) { return condition(part.condition(), context); },
      [&](Connective connective) {
        return connective == Connective::Not ? "!" + parts[0] : join(parts, " " + word + " ");
      },
      [&](Ctl ctl) { return ctl.temporal == Temporal::Until ? word + until() : prefixed(); },
      [&](Quantifier) { return prefixed(); },
      [&](Temporal temporal) { return temporal == Temporal::Until ? join(parts, " U ") : prefixed(); },
      [&](Epistemic epistemic) {
        if (isAboutEveryState(flat_.model(), part)) {
          return "O(Environment, " + parts[0] + ")";
        }
        const Id subject = part.subject();
        return word + "(" + (epistemic == Epistemic::Knows ? names_.agent(subject) : names_.group(subject)) + ", " +
               parts[0] + ")";
      },
      [&](Strategic strategic) {
        return "<" + names_.coalition(part.subject()) + ">" +
               (strategic.temporal == Temporal::Until ? until() : prefixed());
      });
}

} // namespace lowerc::backends
