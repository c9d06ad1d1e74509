// Where a function of one number that only rises, or only falls, passes a constant.
// Exact arithmetic is inverted. For arithmetic in doubles, a binary search finds the two neighbouring doubles between
// which the result passes the cut, and the numbers that round to either meet half way between them.
#include "ir/core/doubles.h"
#include "passes/abstract/data/number_tests.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The constant operand, or 0 if there is only one operand.
Number constantIn(const Expr& term) {
  if (term.operands().size() == 1) {
    return 0;
  }
  return term[term[0].isConstant() ? 0 : 1].value().number();
}

/// Doubles have the order of their ranks, and neighbours have neighbouring ranks.
std::int64_t rankOfDouble(double value) {
  const auto magnitude = std::bit_cast<std::int64_t>(std::abs(value));
  return value < 0 ? -magnitude : magnitude;
}

double doubleOfRank(std::int64_t rank) {
  const auto magnitude = std::bit_cast<double>(std::abs(rank));
  return rank < 0 ? -magnitude : magnitude;
}

double leastDoubleAbove(const Cut& cut) {
  std::int64_t rank = rankOfDouble(nearestDouble(cut.at));
  if (cut.at == 0) {
    return doubleOfRank(cut.isAbove ? 1 : 0);
  }
  while (cut.isBelow(numberOfDouble(doubleOfRank(rank - 1)))) {
    --rank;
  }
  while (!cut.isBelow(numberOfDouble(doubleOfRank(rank)))) {
    ++rank;
  }
  return doubleOfRank(rank);
}

/// Parts the numbers that round to the double of this rank, or a lower one, from the rest.
Cut cutAboveDouble(std::int64_t rank) {
  constexpr double nearestToZero = 1e-200;
  const double low = doubleOfRank(rank);
  if (std::abs(low) < nearestToZero) {
    return {0, rank >= 0}; // No number is that small, except zero.
  }
  const double halfGap = (doubleOfRank(rank + 1) - low) / 2;
  Number middle = static_cast<std::int64_t>(low / halfGap) + 1;
  for (int exponent = std::ilogb(halfGap); exponent != 0; exponent += exponent < 0 ? 1 : -1) {
    middle = exponent < 0 ? middle / 2 : middle * 2;
  }
  return {middle, rank % 2 == 0}; // A tie goes to the even one.
}

std::optional<Cut> cutBeforeRounding(const Expr& term, const Cut& cut) {
  constexpr double beyondAnyNumber = 2e38;
  const double least = leastDoubleAbove(cut);
  const double constant = nearestDouble(constantIn(term));
  const auto isAbove = [&](std::int64_t rank) {
    const double operand = doubleOfRank(rank);
    if (term.is(Op::DoubleDivide)) {
      return (constant == 0 ? 0 : operand / constant) >= least;
    }
    return (term.is(Op::DoubleMultiply) ? operand * constant : operand + constant) >= least;
  };
  std::int64_t low = rankOfDouble(-beyondAnyNumber);
  std::int64_t high = -low;
  if (isAbove(low) == isAbove(high)) {
    return std::nullopt;
  }
  while (low + 1 < high) {
    const std::int64_t middle = std::midpoint(low, high);
    (isAbove(middle) == isAbove(low) ? low : high) = middle;
  }
  return cutAboveDouble(low);
}

} // namespace

const Expr* monotoneOperand(const Expr& term) {
  switch (withoutRounding(term.op()).value_or(term.op())) {
  case Op::Negate:
  case Op::Floor:
  case Op::ToDouble:
    return &term[0];
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
    if (term[0].isConstant()) {
      return &term[1];
    }
    [[fallthrough]];
  case Op::Divide:
    return term[1].isConstant() ? &term[0] : nullptr;
  default:
    return nullptr;
  }
}

std::optional<Cut> cutOnOperand(const Expr& term, const Cut& cut) {
  if (isInDoubles(term.op())) {
    return cutBeforeRounding(term, cut);
  }
  if (term.is(Op::Floor)) {
    return Cut{cut.isBelow(cut.at.floor()) ? cut.at.floor() : cut.at.floor() + 1};
  }
  const bool scales = term.is(Op::Multiply) || term.is(Op::Divide);
  if (scales && constantIn(term) == 0) {
    return std::nullopt;
  }
  const bool falls =
      term.is(Op::Negate) || (term.is(Op::Subtract) && term[0].isConstant()) || (scales && constantIn(term) < 0);
  return Cut{solvedForOperand(term, cut.at), cut.isAbove != falls};
}

Number solvedForOperand(const Expr& term, const Number& result) {
  const Number constant = constantIn(term);
  switch (withoutRounding(term.op()).value_or(term.op())) {
  case Op::Negate:
    return -result;
  case Op::Add:
    return result - constant;
  case Op::Subtract:
    return term[0].isConstant() ? constant - result : result + constant;
  case Op::Multiply:
    return result / constant;
  case Op::Divide:
    return result * constant;
  default:
    return result;
  }
}

} // namespace lowerc::passes
