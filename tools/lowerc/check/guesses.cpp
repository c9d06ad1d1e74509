// Dynamic taint analysis. Slicing tells whether an unknown value can matter to any run, and this whether it does to
// one.
#include "tools/lowerc/check/guesses.h"

#include "ir/analysis/relevance.h"
#include "ir/core/walk.h"

#include <algorithm>

namespace lowerc::driver {

using namespace ir;

Guesses::Guesses(const Model& model, const Run& run) : model_(model), run_(run) {
  for (std::size_t index = 0; !decisive_ && index < run.steps.size(); ++index) {
    decisive_ = follow(run.stateAfter(index), run.steps[index].step);
  }
}

bool Guesses::leaveCertain(const Monitor::Edge& edge) const {
  return !decisive_ && !guessedEvents_.contains(edge.event) &&
         !guessIn(edge.guard, {run_.stateAfter(run_.steps.size())});
}

bool Guesses::leaveCertain(const Query& query) const {
  if (decisive_ || (run_.loopStart && *run_.loopStart < run_.steps.size())) {
    return false;
  }
  const State& end = run_.stateAfter(run_.steps.size());
  bool isWatched = hasShownGuess_;
  const auto watch = [&](const Expr& expr) { isWatched = isWatched || mayReadGuess(expr); };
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
    return !guessIn(condition, {end}) && evaluate(model_, end, condition).truth() == fair->formula.is(EF);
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
  const bool mayEnd = query.monitor() == none || model_.monitors[query.monitor()].kind == Monitor::Kind::Accept;
  forEachQueryExpr(query, watch);
  return !isWatched && (!mayEnd || std::none_of(model_.rules.begin(), model_.rules.end(), mayBeBlockedByGuess));
}

bool Guesses::mayReadGuess(const Expr& expr) const {
  return !everGuessed_.empty() && model_.expandPredicates(expr).contains([&](const Expr& node) {
    return node.is(Op::Field) && everGuessed_.contains(node.id());
  });
}

Guesses::Guess Guesses::follow(const State& before, const Step& step) {
  const Rule& rule = model_.rules[step.rule];
  const Context context{before, &rule, bindAll(rule.parameters, step.arguments)};
  if (!rule.approximate.empty()) {
    return {&rule, rule.approximate.reason};
  }
  if (const Guess guess = guessIn(rule.guard, context)) {
    return guess;
  }
  for (const Move& move : rule.moves) {
    if (const Guess guess = guessIn(move.object, context)) {
      return guess;
    }
  }
  // Effects are simultaneous, so they all read the guesses of before.
  std::map<Cell, Guess> after = guessed_;
  for (const Effect& effect : rule.effects) {
    if (effect.kind != Effect::Kind::Assign) {
      return {&rule};
    }
    if (const Guess guess = guessIn(effect.object, context)) {
      return guess;
    }
    const Cell target{evaluate(model_, before, effect.object, context.bindings).object(), effect.field};
    const Guess guess = guessIn(effect.value, context);
    if (!guess) {
      after.erase(target);
    } else if (mayBeOutOfRange(model_.fields[effect.field].sort, effect.value)) {
      return guess;
    } else {
      after[target] = guess;
      everGuessed_.insert(target.field);
    }
  }
  guessedEvents_.clear();
  for (const Event& event : rule.events) {
    const auto isOpen = [&](const Expr& argument) { return static_cast<bool>(guessIn(argument, context)); };
    if (isOpen(event.condition) || std::any_of(event.arguments.begin(), event.arguments.end(), isOpen)) {
      guessedEvents_.insert(event.name);
      hasShownGuess_ = hasShownGuess_ || observation_.watches(event);
    }
  }
  guessed_ = std::move(after);
  return {};
}

Guesses::Guess Guesses::guessIn(const Expr& expr, const Context& context) const {
  switch (expr.op()) {
  case Op::Variable: {
    const std::string& why = context.rule->parameters[context.rule->findParameter(expr.name())].approximate.reason;
    return why.empty() ? Guess() : Guess{context.rule, why};
  }
  case Op::Predicate:
    return guessIn(model_.predicates[expr.id()].body, context);
  case Op::Field: {
    if (const Guess guess = guessIn(expr[0], context)) {
      return guess;
    }
    const auto found = guessed_.find({evaluate(model_, context.state, expr[0], context.bindings).object(), expr.id()});
    return found != guessed_.end() ? found->second : Guess();
  }
  case Op::Exists:
  case Op::Forall:
  case Op::Count:
    // What a quantifier reads is not followed, so any rule will do.
    return {model_.rules.data()};
  case Op::Implies:
    return guessIn(!expr[0] || expr[1], context);
  case Op::And:
  case Op::Or:
  case Op::IfThenElse:
    return guessAmongCases(expr, context);
  default:
    for (const Expr& operand : expr.operands()) {
      if (const Guess guess = guessIn(operand, context)) {
        return guess;
      }
    }
    return {};
  }
}

/// One known operand may settle these, whatever the others are.
Guesses::Guess Guesses::guessAmongCases(const Expr& expr, const Context& context) const {
  const auto truthOf = [&](const Expr& operand) {
    return evaluate(model_, context.state, operand, context.bindings).truth();
  };
  if (expr.is(Op::IfThenElse)) {
    const Guess ofCondition = guessIn(expr[0], context);
    return ofCondition ? ofCondition : guessIn(expr[truthOf(expr[0]) ? 1 : 2], context);
  }
  Guess first;
  for (const Expr& operand : expr.operands()) {
    if (const Guess guess = guessIn(operand, context)) {
      first = first ? first : guess;
    } else if (truthOf(operand) == expr.is(Op::Or)) {
      return {};
    }
  }
  return first;
}

} // namespace lowerc::driver
