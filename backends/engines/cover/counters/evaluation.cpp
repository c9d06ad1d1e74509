// The value of an expression throughout a case, or else what the case must be split by.
#include "backends/engines/cover/counters/cases.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

Term scaled(const Term& term, const Value& factor) {
  return {term.value.number() * factor.number(), combined({}, toCount(factor), term.counters)};
}

/// At least one operand has counters.
Term linearResult(Op op, const Term& left, const Term& right) {
  if (op == Op::Negate) {
    return scaled(left, Number(-1));
  }
  if (op == Op::Add || op == Op::Subtract) {
    const Count sign = op == Op::Add ? 1 : -1;
    return {op == Op::Add ? left.value.number() + right.value.number() : left.value.number() - right.value.number(),
            combined(left.counters, sign, right.counters)};
  }
  if (op != Op::Multiply || (!left.counters.empty() && !right.counters.empty())) {
    refuse({}, "counters can only be added up, and here one is an operand of " + inQuotes(std::string(spelling(op))));
  }
  return left.counters.empty() ? scaled(right, left.value) : scaled(left, right.value);
}

} // namespace

Count toCount(const Value& number) {
  if (!number.number().isInteger()) {
    refuse({}, "a counter meets the fraction " + number.number().str());
  }
  return plus(number.number().toInt64().value_or(omega), 0);
}

Id Case::valueOf(const CellPlaces& cell) const {
  const auto found = std::lower_bound(box.low.begin(), box.low.end(), Tokens{cell.first, 0});
  return found != box.low.end() && found->place < cell.unpicked() ? found->place - cell.first : none;
}

Case Case::with(const CellPlaces& cell, Id value) const {
  Case part = *this;
  setCount(part.box.low, cell.first + value, 1);
  return part;
}

CaseSplitter::Comparison CaseSplitter::comparisonOf(Op op, const Term& left, const Term& right) {
  Comparison made{combined(left.counters, -1, right.counters), op, toCount(right.value.number() - left.value.number())};
  const auto isNegative = [](const Tokens& weight) { return weight.count < 0; };
  if (llvm::none_of(made.weights, isNegative)) {
    return made;
  }
  if (!llvm::all_of(made.weights, isNegative)) {
    refuse({}, "counters are compared with one another, and not with a constant");
  }
  return {combined({}, -1, made.weights), mirrored(op), -made.bound};
}

std::optional<bool> CaseSplitter::truthIn(const Box& box, const Comparison& comparison) {
  const auto isBounded = [&](const Tokens& weight) { return entryOf(box.high, weight.place) != nullptr; };
  const Count least = weightedSum(comparison.weights, box.low);
  const Count most = llvm::all_of(comparison.weights, isBounded) ? weightedSum(comparison.weights, box.high) : omega;
  const auto holdsOf = [&](Count sum) {
    return applyFunction(comparison.op, {Number(sum), Number(comparison.bound)}).truth();
  };
  const bool isSettled =
      holdsOf(least) == holdsOf(most) && holdsOf(least) == holdsOf(std::clamp(comparison.bound, least, most));
  return isSettled ? std::optional(holdsOf(least)) : std::nullopt;
}

void CaseSplitter::forEachPart(const Expr& expr, llvm::function_ref<bool(const Expr&, bool)> see) {
  if (!isQuantifier(expr.op())) {
    for (std::size_t index = 0; index < expr.operands().size(); ++index) {
      if (!see(expr[index], index > 0 || !expr.is(Op::Implies))) {
        return;
      }
    }
    return;
  }
  for (const Id object : model_.objectsOf(expr.id())) {
    checkSize(0);
    bindings_.emplace_back(expr.name(), ObjectRef{object});
    const bool goesOn = see(expr[0], true);
    bindings_.pop_back();
    if (!goesOn) {
      return;
    }
  }
}

std::optional<Term> CaseSplitter::read(const Case& within, const Expr& access) {
  const std::optional<Term> reference = evaluate(within, access[0]);
  if (!reference) {
    return std::nullopt;
  }
  const bool isLocation = access.is(Op::At);
  if (reference->value.object() == none) {
    return Term{isLocation ? Value(false) : model_.fields[access.id()].initial};
  }
  const CellPlaces& cell = cells_.at({reference->value.object(), isLocation ? none : access.id()});
  if (cell.kind == CellPlaces::Kind::Constant) {
    return Term{cell.initial.value_or(Value())};
  }
  if (cell.kind == CellPlaces::Kind::Counter) {
    return Term{Number(0), {{cell.first, 1}}};
  }
  const Id value = within.valueOf(cell);
  if (value == none) {
    needed_ = &cell;
    return std::nullopt;
  }
  return Term{isLocation ? Value(value == access.id()) : cell.values[value]};
}

std::optional<Term> CaseSplitter::connect(const Case& within, const Expr& expr) {
  const bool decisive = !expr.is(Op::And) && !expr.is(Op::Forall);
  bool isDecided = false;
  std::optional<decltype(needed_)> firstNeed;
  forEachPart(expr, [&](const Expr& part, bool asItStands) {
    if (const std::optional<Term> truth = evaluate(within, part)) {
      isDecided = (truth->value.truth() == asItStands) == decisive;
    } else if (!firstNeed) {
      firstNeed = needed_;
    }
    return !isDecided;
  });
  if (!isDecided && firstNeed) {
    needed_ = *firstNeed;
    return std::nullopt;
  }
  return Term{Value(isDecided == decisive)};
}

std::optional<Term> CaseSplitter::count(const Case& within, const Expr& expr) {
  Count matches = 0;
  bool isKnown = true;
  forEachPart(expr, [&](const Expr& part, bool /*asItStands*/) {
    const std::optional<Term> truth = evaluate(within, part);
    matches += truth && truth->value.truth() ? 1 : 0;
    isKnown = truth.has_value();
    return isKnown;
  });
  return isKnown ? std::optional(Term{Number(matches)}) : std::nullopt;
}

std::optional<Term> CaseSplitter::calculate(const Case& within, const Expr& expr) {
  llvm::SmallVector<Term, 2> operands;
  for (const Expr& operand : expr.operands()) {
    std::optional<Term> term = evaluate(within, operand);
    if (!term) {
      return std::nullopt;
    }
    operands.push_back(std::move(*term));
  }
  if (llvm::all_of(operands, [](const Term& term) { return term.counters.empty(); })) {
    return Term{applyFunction(expr.op(), mapToVector(operands, &Term::value))};
  }
  if (!isComparison(expr.op())) {
    return linearResult(expr.op(), operands.front(), operands.back());
  }
  Comparison comparison = comparisonOf(expr.op(), operands[0], operands[1]);
  if (const std::optional<bool> truth = truthIn(within.box, comparison)) {
    return Term{Value(*truth)};
  }
  needed_ = std::move(comparison);
  return std::nullopt;
}

std::optional<Term> CaseSplitter::evaluate(const Case& within, const Expr& expr) {
  switch (expr.op()) {
  case Op::Constant:
    return Term{expr.value()};
  case Op::Variable:
    return Term{ir::evaluate(model_, {}, expr, bindings_)};
  case Op::Predicate:
    checkSize(0);
    return evaluate(within, model_.predicates[expr.id()].body);
  case Op::Field:
  case Op::At:
    return read(within, expr);
  case Op::IfThenElse: {
    const std::optional<Term> condition = evaluate(within, expr[0]);
    return condition ? evaluate(within, expr[condition->value.truth() ? 1 : 2]) : std::nullopt;
  }
  case Op::And:
  case Op::Or:
  case Op::Implies:
  case Op::Exists:
  case Op::Forall:
    return connect(within, expr);
  case Op::Count:
    return count(within, expr);
  default:
    return calculate(within, expr);
  }
}

} // namespace lowerc::backends::counters
