// Dynamic taint analysis. Slicing tells whether an unknown value can matter to any run, and this whether it does to
// one.
#include "tools/lowerc/checking/guesses.h"

#include "ir/walk.h"
#include "passes/relevance.h"

#include <algorithm>

namespace lowerc::driver {

using namespace ir;

Guesses::Guesses(const Model& model, const Run& run) : model_(model), run_(run) {
  for (std::size_t index = 0; isReal_ && index < run.steps.size(); ++index) {
    isReal_ = follow(run.stateAfter(index), run.steps[index].step);
  }
}

bool Guesses::leaveCertain(const Monitor::Edge& edge) const {
  return isReal_ && !guessedEvents_.contains(edge.event) &&
         !isGuessed(edge.guard, {run_.stateAfter(run_.steps.size())});
}

bool Guesses::leaveCertain(const Query& query) const {
  if (!isReal_ || (run_.loopStart && *run_.loopStart < run_.steps.size())) {
    return false;
  }
  const State& end = run_.stateAfter(run_.steps.size());
  bool isWatched = hasShownGuess_;
  for (const Monitor& monitor : model_.monitors) {
    forEachMonitorExpr(monitor, [&](const Expr& expr) { isWatched = isWatched || mayReadGuess(expr); });
  }
  if (isWatched || std::any_of(model_.fairness.begin(), model_.fairness.end(),
                               [&](const Expr& condition) { return mayReadGuess(condition); })) {
    return false;
  }
  if (query.formula.isPlain(Op::AG) || query.formula.isPlain(Op::EF)) {
    return !isGuessed(query.formula[0], {end}) &&
           evaluate(model_, end, query.formula[0]).truth() == query.formula.is(Op::EF);
  }
  // Whether the run ends here must not rest on a guess either.
  const auto mayBeBlockedByGuess = [&](const Rule& rule) {
    const auto isElsewhere = [&](const Move& move) {
      return move.object.isConstant() && move.from != none &&
             !evaluate(model_, end, Expr::at(move.object, move.from)).truth();
    };
    bool readsGuess = false;
    forEachRuleExpr(rule, [&](const Expr& expr) { readsGuess = readsGuess || mayReadGuess(expr); });
    return readsGuess && std::none_of(rule.moves.begin(), rule.moves.end(), isElsewhere);
  };
  const bool mayEnd = query.monitor == none || model_.monitors[query.monitor].kind == Monitor::Kind::Accept;
  return !mayReadGuess(query.formula) &&
         (!mayEnd || std::none_of(model_.rules.begin(), model_.rules.end(), mayBeBlockedByGuess));
}

bool Guesses::mayReadGuess(const Expr& expr) const {
  return !everGuessed_.empty() && model_.expandPredicates(expr).contains([&](const Expr& node) {
    return node.is(Op::Field) && everGuessed_.contains(node.id());
  });
}

bool Guesses::follow(const State& before, const Step& step) {
  const Rule& rule = model_.rules[step.rule];
  const Context context{before, &rule, bindAll(rule.parameters, step.arguments)};
  const auto movesGuess = [&](const Move& move) { return isGuessed(move.object, context); };
  if (!rule.approximate.empty() || isGuessed(rule.guard, context) ||
      std::any_of(rule.moves.begin(), rule.moves.end(), movesGuess)) {
    return false;
  }
  // Effects are simultaneous, so they all read the guesses of before.
  std::set<Cell> after = guessed_;
  for (const Effect& effect : rule.effects) {
    if (effect.kind != Effect::Kind::Assign || isGuessed(effect.object, context)) {
      return false;
    }
    const Cell target{evaluate(model_, before, effect.object, context.bindings).object(), effect.field};
    if (!isGuessed(effect.value, context)) {
      after.erase(target);
    } else if (passes::mayBeOutOfRange(model_.fields[effect.field].sort, effect.value)) {
      return false;
    } else {
      after.insert(target);
      everGuessed_.insert(target.field);
    }
  }
  guessedEvents_.clear();
  for (const Event& event : rule.events) {
    const auto isOpen = [&](const Expr& argument) { return isGuessed(argument, context); };
    if (isOpen(event.condition) || std::any_of(event.arguments.begin(), event.arguments.end(), isOpen)) {
      guessedEvents_.insert(event.name);
      hasShownGuess_ = hasShownGuess_ || passes::isWatched(model_, event);
    }
  }
  guessed_ = std::move(after);
  return true;
}

bool Guesses::isGuessed(const Expr& expr, const Context& context) const {
  switch (expr.op()) {
  case Op::Variable:
    return !context.rule->parameters[context.rule->findParameter(expr.name())].approximate.empty();
  case Op::Predicate:
    return isGuessed(model_.predicates[expr.id()].body, context);
  case Op::Field:
    return isGuessed(expr[0], context) ||
           guessed_.contains({evaluate(model_, context.state, expr[0], context.bindings).object(), expr.id()});
  case Op::Exists:
  case Op::Forall:
  case Op::Count:
    return true;
  case Op::Implies:
    return isGuessed(!expr[0] || expr[1], context);
  case Op::And:
  case Op::Or:
  case Op::IfThenElse:
    return hasGuessedCase(expr, context);
  default:
    return std::any_of(expr.operands().begin(), expr.operands().end(),
                       [&](const Expr& operand) { return isGuessed(operand, context); });
  }
}

/// One known operand may settle these, whatever the others are.
bool Guesses::hasGuessedCase(const Expr& expr, const Context& context) const {
  const auto truthOf = [&](const Expr& operand) {
    return evaluate(model_, context.state, operand, context.bindings).truth();
  };
  if (expr.is(Op::IfThenElse)) {
    return isGuessed(expr[0], context) || isGuessed(expr[truthOf(expr[0]) ? 1 : 2], context);
  }
  bool hasGuess = false;
  for (const Expr& operand : expr.operands()) {
    if (isGuessed(operand, context)) {
      hasGuess = true;
    } else if (truthOf(operand) == expr.is(Op::Or)) {
      return false;
    }
  }
  return hasGuess;
}

} // namespace lowerc::driver
