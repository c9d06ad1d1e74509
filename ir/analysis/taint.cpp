// Dynamic taint analysis. Slicing tells whether an unknown value can matter to any run, and this whether it does to
// one.
#include "ir/analysis/taint.h"

#include "ir/analysis/relevance.h"
#include "ir/core/walk.h"

#include <algorithm>

namespace lowerc::ir {

RunTaint::RunTaint(const Model& model, const Run& run) : model_(model), run_(run) {
  for (std::size_t index = 0; !decisive_ && index < run.steps.size(); ++index) {
    decisive_ = follow(run.stateAfter(index), run.steps[index].step);
  }
}

bool RunTaint::leavesCertain(const Monitor::Edge& edge) const {
  return !decisive_ && !taintedEvents_.contains(edge.event) && !sourceIn(edge.guard, {run_.finalState()});
}

bool RunTaint::leavesCertain(const Query& query) const {
  if (decisive_ || (run_.loopStart && *run_.loopStart < run_.steps.size())) {
    return false;
  }
  const State& end = run_.finalState();
  bool isWatched = hasShownTaint_;
  const auto watch = [&](const Expr& expr) { isWatched = isWatched || mayReadTaint(expr); };
  for (const Monitor& monitor : model_.monitors) {
    forEachMonitorExpr(monitor, watch);
  }
  for (const Formula& condition : model_.fairness) {
    forEachAtom(condition, watch);
  }
  if (isWatched) {
    return false;
  }
  const auto* fair = std::get_if<FairFormula>(&query.claim);
  if (fair != nullptr && fair->conditions.empty() && (fair->formula.isPlain(AG) || fair->formula.isPlain(EF))) {
    const Expr& condition = fair->formula[0].condition();
    return !sourceIn(condition, {end}) && evaluate(model_, end, condition).truth() == fair->formula.is(EF);
  }
  // Whether the run ends here must not rest on a tainted value either.
  const auto mayBeBlockedByTaint = [&](const Rule& rule) {
    const auto isElsewhere = [&](const Move& move) {
      return move.object.isConstant() && move.from != none &&
             !evaluate(model_, end, Expr::at(move.object, move.from)).truth();
    };
    bool readsTaint = false;
    forEachRuleExpr(rule, [&](const Expr& expr) { readsTaint = readsTaint || mayReadTaint(expr); });
    return readsTaint && llvm::none_of(rule.moves, isElsewhere);
  };
  const bool mayEnd = query.monitor() == none || model_.monitors[query.monitor()].kind == Monitor::Kind::Accept;
  forEachQueryExpr(query, watch);
  return !isWatched && (!mayEnd || llvm::none_of(model_.rules, mayBeBlockedByTaint));
}

bool RunTaint::mayReadTaint(const Expr& expr) const {
  return !everTainted_.empty() && model_.expandPredicates(expr).contains([&](const Expr& node) {
    return node.is(Op::Field) && everTainted_.contains(node.id());
  });
}

RunTaint::Source RunTaint::follow(const State& before, const Step& step) {
  const Rule& rule = model_.rules[step.rule];
  const Context context{before, &rule, bindAll(rule.parameters, step.arguments)};
  if (!rule.approximate.empty()) {
    return {&rule, &rule.approximate};
  }
  if (const Source source = sourceIn(rule.guard, context)) {
    return source;
  }
  for (const Move& move : rule.moves) {
    if (const Source source = sourceIn(move.object, context)) {
      return source;
    }
  }
  // Effects are simultaneous, so they all read the taint of before.
  std::map<Cell, Source> after = tainted_;
  for (const Effect& effect : rule.effects) {
    if (effect.kind != Effect::Kind::Assign) {
      return {&rule};
    }
    if (const Source source = sourceIn(effect.object, context)) {
      return source;
    }
    const Cell target{evaluate(model_, before, effect.object, context.bindings).object(), effect.field};
    const Source source = sourceIn(effect.value, context);
    if (!source) {
      after.erase(target);
    } else if (mayBeOutOfRange(model_.fields[effect.field].sort, effect.value)) {
      return source;
    } else {
      after[target] = source;
      everTainted_.insert(target.field);
    }
  }
  taintedEvents_.clear();
  for (const Event& event : rule.events) {
    const auto isOpen = [&](const Expr& argument) { return static_cast<bool>(sourceIn(argument, context)); };
    if (isOpen(event.condition) || llvm::any_of(event.arguments, isOpen)) {
      taintedEvents_.insert(event.name);
      hasShownTaint_ = hasShownTaint_ || observation_.watches(event);
    }
  }
  tainted_ = std::move(after);
  return {};
}

RunTaint::Source RunTaint::sourceIn(const Expr& expr, const Context& context) const {
  const auto sourceOf = [&](const Expr& operand) { return sourceIn(operand, context); };
  const auto valueOf = [&](const Expr& operand) { return evaluate(model_, context.state, operand, context.bindings); };
  switch (expr.op()) {
  case Op::Variable: {
    const Approximation& why = context.rule->parameters[context.rule->findParameter(expr.name())].approximate;
    return why.empty() ? Source() : Source{context.rule, &why};
  }
  case Op::Predicate:
    return sourceIn(model_.predicates[expr.id()].body, context);
  case Op::Exists:
  case Op::Forall:
  case Op::Count:
    // What a quantifier reads is not followed, so any rule will do.
    return {model_.rules.data()};
  case Op::IfThenElse: {
    const Source ofCondition = sourceOf(expr[0]);
    return ofCondition ? ofCondition : sourceOf(expr[valueOf(expr[0]).truth() ? 1 : 2]);
  }
  default:
    return propagateTaint(expr, tainted_, sourceOf, valueOf);
  }
}

} // namespace lowerc::ir
