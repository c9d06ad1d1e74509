#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/optimise/fusion.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

Postponement::Postponement(const Slots& slots, const Rule& rule, Setting from, Setting to, WorkBudget& budget)
    : slots_(slots), from_(from), to_(to), guard_(slots.given(rule.guard, from)), lasting_(guard_.conjuncts()),
      budget_(budget) {
  for (Effect effect : rule.effects) {
    if (effect.field != from.slot) {
      effect.value = slots.given(effect.value, from);
      assigned_.emplace(effect.field, effect.value);
      effects_.push_back(std::move(effect));
    }
  }
}

void Postponement::expose(const Rule& other, const std::set<Id>& written) {
  const auto withConstants = [&](const Expr& node) {
    const auto assignsIt = [&](const Effect& effect) { return effect.field == node.id() && effect.value.isConstant(); };
    const Effect* found =
        node.is(Op::Field) && slots_.isPlain(node.id()) ? findOrNull(other.effects, assignsIt) : nullptr;
    return found == nullptr ? node : found->value;
  };
  std::erase_if(lasting_, [&](const Expr& conjunct) {
    const bool mayPass = conjunct.contains([&](const Expr& node) { return written.contains(slots_.of(node)); }) &&
                         !conjunct.rewrite(withConstants).isTrue();
    if (mayPass) {
      passing_.push_back(conjunct);
    }
    return mayPass;
  });
}

Expr Postponement::after(const Expr& expr) const {
  return expr.rewrite([&](const Expr& node) {
    budget_.spend(cost::insert);
    const Id slot = slots_.of(node);
    const auto found = assigned_.find(slot);
    return slot == to_.slot ? slots_.read(node, to_) : found != assigned_.end() ? found->second : node;
  });
}

bool Postponement::isSeenBy(const Expr& expr) const {
  const bool isTouched = expr.contains([&](const Expr& node) {
    budget_.spend(cost::insert);
    const Id slot = slots_.of(node);
    const bool isElsewhere = node.is(Op::At) && node.id() != from_.code && node.id() != to_.code;
    return slot == to_.slot ? !isElsewhere : assigned_.contains(slot);
  });
  return isTouched && slots_.given(expr, from_) != after(expr);
}

std::optional<Postponement::Widened> Postponement::widen(const Expr& condition) const {
  Widened whole;
  const std::optional<Expr> widened = widen(condition, true, {}, whole);
  if (!widened) {
    return std::nullopt;
  }
  whole.condition = *widened;
  return whole;
}

/// Makes `expr` have this truth more often. What is `beside` it must hold too, and does not see the step.
std::optional<Expr> Postponement::widen(const Expr& expr, bool truth, const std::vector<Expr>& beside,
                                        Widened& whole) const {
  if (!isSeenBy(expr)) {
    return expr;
  }
  if (expr.is(Op::Implies)) {
    return widen(!expr[0] || expr[1], truth, beside, whole);
  }
  if (expr.is(truth ? Op::And : Op::Or)) {
    return widenAmong(expr, truth, beside, whole);
  }
  if (!isConnective(expr.op())) {
    return widenWhole(expr, truth, beside, whole);
  }
  std::vector<Expr> operands;
  for (const Expr& operand : expr.operands()) {
    const std::optional<Expr> widened = widen(operand, truth != expr.is(Op::Not), beside, whole);
    if (!widened) {
      return std::nullopt;
    }
    operands.push_back(*widened);
  }
  return Expr::apply(expr.op(), std::move(operands));
}

/// The operands must all have the truth in one state, so those that see the step are widened together.
std::optional<Expr> Postponement::widenAmong(const Expr& all, bool truth, std::vector<Expr> beside,
                                             Widened& whole) const {
  std::vector<Expr> seeing;
  std::vector<Expr> operands;
  std::size_t position = 0;
  for (const Expr& operand : all.operands()) {
    if (isSeenBy(operand)) {
      if (seeing.empty()) {
        position = operands.size();
      }
      seeing.push_back(operand);
    } else {
      operands.push_back(operand);
      beside.push_back(truth ? operand : !operand);
    }
  }
  const std::optional<Expr> widened = seeing.size() == 1
                                          ? widen(seeing.front(), truth, beside, whole)
                                          : widenWhole(Expr::apply(all.op(), seeing), truth, beside, whole);
  if (!widened) {
    return std::nullopt;
  }
  operands.insert(operands.begin() + position, *widened);
  return Expr::apply(all.op(), std::move(operands));
}

std::optional<Expr> Postponement::widenWhole(const Expr& expr, bool truth, const std::vector<Expr>& beside,
                                             Widened& whole) const {
  const Expr wanted = truth ? expr : !expr;
  const Expr afterwards = after(wanted);
  if (!afterwards.isTrue() && !slots_.given(wanted, from_).isFalse()) {
    whole.isMonotone = false;
    whole.onlyLeaves = whole.onlyLeaves && beside.empty() && wanted == slots_.testOf(from_);
  }
  if (afterwards.isFalse()) {
    return expr;
  }
  const auto isRequired = [&](const Expr& conjunct) {
    return llvm::is_contained(beside, conjunct) || llvm::is_contained(afterwards.conjuncts(), conjunct);
  };
  if (!llvm::all_of(passing_, isRequired)) {
    return std::nullopt;
  }
  const std::vector<Expr> lasting =
      filterToVector(lasting_, [&](const Expr& each) { return !llvm::is_contained(beside, each); });
  const Expr ahead = slots_.testOf(from_) && allOf(lasting) && afterwards;
  return truth ? expr || ahead : expr && !ahead;
}

Rule Postponement::followedBy(Rule next) const {
  forEachRuleExpr(next, [&](Expr& expr) {
    if (!expr.isConstant()) {
      expr = after(expr);
    }
  });
  next.guard = (slots_.isLocation(from_.slot) ? Expr() : slots_.testOf(from_)) && guard_ && next.guard;
  for (Move& move : next.moves) {
    if (slots_.of(move) == from_.slot) {
      move.from = from_.code;
    }
  }
  std::vector<Effect> first = effects_;
  std::erase_if(first, [&](const Effect& own) {
    return llvm::any_of(next.effects, [&](const Effect& later) { return later.field == own.field; });
  });
  next.effects.insert(next.effects.begin(), first.begin(), first.end());
  return next;
}

} // namespace lowerc::passes
