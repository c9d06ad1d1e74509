// Constant folding and propagation, conditional as Wegman and Zadeck's, with the facts about pairs in place of a flow
// graph. Each test is decided given the locations of its rule and the tests before it.
#include "ir/analysis/subterms.h"
#include "ir/build/expressions.h"
#include "ir/core/expr.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/common/size.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/facts.h"
#include "passes/optimise/optimise.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether no object moves twice and no field is assigned twice, as the verifier requires.
bool hasDistinctTargets(const Rule& rule) {
  std::unordered_set<Expr, ExprHash> targets;
  bool areDistinct = llvm::all_of(rule.moves, [&](const Move& move) { return targets.insert(move.object).second; });
  forEachEffect(rule.effects, [&](const Effect& effect) {
    const bool assigns = effect.kind == Effect::Kind::Assign;
    areDistinct = areDistinct && (!assigns || targets.insert(Expr::field(effect.object, effect.field, {})).second);
  });
  return areDistinct;
}

/// Replaces the parameters that have one object to stand for. Returns those objects by position.
std::map<Id, Value> bindSoleObjects(const Model& model, const std::vector<Id>& soleObjects, Rule& rule,
                                    WorkBudget& budget) {
  std::map<Id, Value> bound;
  const auto objectFor = [&](const Parameter& parameter) {
    const bool isFree =
        parameter.sort.is(Sort::Kind::Ref) && parameter.approximate.empty() && parameter.chooser == none;
    return isFree ? soleObjects[parameter.sort.id] : none;
  };
  if (llvm::all_of(rule.parameters, [&](const Parameter& parameter) { return objectFor(parameter) == none; })) {
    return bound;
  }
  Rule changed = rule;
  changed.parameters.clear();
  changed.agentParameter = none;
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    const Parameter& parameter = rule.parameters[index];
    const Id object = objectFor(parameter);
    if (object == none) {
      const Id position = append(changed.parameters, parameter);
      if (index == rule.agentParameter) {
        changed.agentParameter = position;
      }
      continue;
    }
    forEachRuleExpr(changed, [&](Expr& expr) {
      budget.spendOn(expr, cost::make);
      expr = withVariable(expr, parameter.name, model.objectExpr(object));
    });
    if (index == rule.agentParameter) {
      changed.agent = model.agentOf(object);
    }
    bound.emplace(index, ObjectRef{object});
  }
  if (!hasDistinctTargets(changed)) {
    return {};
  }
  rule = std::move(changed);
  return bound;
}

/// Names an object directly wherever a variable ranges over a class that has no other.
Transformed nameSoleObjects(Model model, WorkBudget& budget) {
  const std::vector<Id> soleObjects = soleObjectsOf(model);
  rewriteNodes(model, [&](const Expr& node) {
    if (!isQuantifier(node.op()) || soleObjects[node.id()] == none) {
      return node;
    }
    budget.spendOn(node, cost::make);
    const Expr body = withVariable(node[0], node.name(), model.objectExpr(soleObjects[node.id()]));
    return node.is(Op::Count) ? oneIf(body) : body;
  });
  DroppedArguments bound =
      mapToVector(model.rules, [&](Rule& rule) { return bindSoleObjects(model, soleObjects, rule, budget); });
  return {std::move(model), [bound = std::move(bound)](const Trace& trace) { return withArguments(trace, bound); }};
}

class Folder {
public:
  Folder(Model& model, WorkBudget& budget)
      : model_(model), budget_(budget), slots_(model, budget), facts_(model, slots_, budget),
        isWritten_(slots_.count()) {
    for (const Rule& rule : model.rules) {
      if (!Facts::isEmpty(facts_.enabling(rule))) {
        for (const Id slot : slots_.writtenBy(rule)) {
          isWritten_[slot] = true;
        }
      }
    }
  }

  void run() {
    const auto fold = [&](Expr& expr) { expr = simplify(expr, facts_.all()); };
    for (Predicate& predicate : model_.predicates) {
      fold(predicate.body);
    }
    for (Rule& rule : model_.rules) {
      foldRule(rule);
    }
    for (Monitor& monitor : model_.monitors) {
      forEachMonitorExpr(monitor, fold);
    }
    for (Formula& condition : model_.fairness) {
      forEachAtom(condition, fold);
    }
    for (Query& query : model_.queries) {
      forEachQueryExpr(query, fold);
    }
  }

private:
  void foldRule(Rule& rule) const {
    const Facts::States enabled = facts_.enabling(rule);
    if (Facts::isEmpty(enabled)) {
      rule.guard = Expr::boolean(false);
      return;
    }
    rule.guard = simplify(rule.guard, facts_.readyFor(rule));
    forEachEffect(rule.effects, [&](Effect& effect) { effect.value = simplify(effect.value, enabled); });
    std::erase_if(rule.effects, [&](const Effect& effect) {
      return effect.kind == Effect::Kind::Assign && slots_.isPlain(effect.field) &&
             effect.value == simplify(model_.read(slots_.cellOf(effect.field)), enabled);
    });
    for (Event& event : rule.events) {
      event.condition = simplify(event.condition, enabled);
      for (Expr& argument : event.arguments) {
        argument = simplify(argument, enabled);
      }
    }
  }

  Expr simplify(const Expr& expr, const Facts::States& states) const {
    if (expr.isConstant() || expr.is(Op::Predicate) || Facts::isEmpty(states)) {
      return expr;
    }
    budget_.spend(cost::make);
    if (expr.is(Op::Field)) {
      return simplifyField(expr, states);
    }
    if (expr.is(Op::And) || expr.is(Op::Or)) {
      return simplifyInTurn(expr, states);
    }
    if (expr.is(Op::IfThenElse)) {
      return ifThenElse(simplify(expr[0], states), simplify(expr[1], facts_.where(states, expr[0], true)),
                        simplify(expr[2], facts_.where(states, expr[0], false)));
    }
    Expr simpler =
        expr.is(Op::At) ? expr : expr.mapOperands([&](const Expr& operand) { return simplify(operand, states); });
    for (const bool truth : {false, true}) {
      if (simpler.sort().is(Sort::Kind::Bool) && !expr.is(Op::Not) && facts_.isCertain(states, simpler, truth)) {
        return Expr::boolean(truth);
      }
    }
    return simpler;
  }

  Expr simplifyField(const Expr& read, const Facts::States& states) const {
    if (facts_.isTracked(read.id())) {
      const std::vector<Id> codes = facts_.codesIn(states, read.id());
      return codes.size() == 1 ? slots_.valueOf({read.id(), codes.front()}) : read;
    }
    const Id object = isWritten_[read.id()] ? none : namedObject(read[0]);
    const std::optional<Value> value = object != none ? model_.initialValue({object, read.id()}) : std::nullopt;
    return value ? Expr::constant(*value, read.sort()) : read;
  }

  /// An operand matters only where those before it have not decided the whole.
  Expr simplifyInTurn(const Expr& connective, Facts::States states) const {
    const bool neutral = connective.is(Op::And);
    std::vector<Expr> operands;
    for (const Expr& operand : connective.operands()) {
      operands.push_back(simplify(operand, states));
      states = facts_.where(std::move(states), operands.back(), neutral);
      if (Facts::isEmpty(states)) {
        return Expr::boolean(!neutral);
      }
    }
    return Expr::apply(connective.op(), std::move(operands));
  }

  Model& model_;
  WorkBudget& budget_;
  Slots slots_;
  Facts facts_;
  std::vector<bool> isWritten_;
};

} // namespace

Transformed fold(const Model& model) {
  WorkBudget budget = budgetFor(model);
  Transformed result = nameSoleObjects(model, budget);
  Folder(result.model, budget).run();
  return ifStillFinite(model, std::move(result));
}

} // namespace lowerc::passes
