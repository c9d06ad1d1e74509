// An operation in doubles is exact for whole numbers up to 2^53. Otherwise it is an unknown function that keeps signs
// and order, and stays close to the exact result. Most such facts are asserted only once a solution breaks them, as in
// the incremental linearisation of Cimatti, Griggio, Irfan, Roveri and Sebastiani.
#include "backends/engines/smt/rounding.h"

#include "backends/engines/smt/arithmetic.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

z3::expr powerOfTen(z3::context& context, int exponent) {
  const std::string digits = "1" + std::string(std::abs(exponent), '0');
  return context.real_val((exponent < 0 ? "1/" + digits : digits).c_str());
}

z3::expr isAtMost(const z3::expr& number, const z3::expr& size) {
  return number <= size && number >= -size;
}

/// Doubles overflow above this range, and lose digits below it.
z3::expr isNormal(const z3::expr& number) {
  constexpr int largestExponent = 300;
  const z3::expr least = powerOfTen(number.ctx(), -largestExponent);
  return isAtMost(asReal(number), powerOfTen(number.ctx(), largestExponent)) &&
         (number == 0 || asReal(number) >= least || asReal(number) <= -least);
}

z3::expr unrounded(Op op, const z3::expr& left, const z3::expr& right) {
  const std::optional<Op> exact = withoutRounding(op);
  return exact ? applyOperator(*exact, left, right) : left;
}

bool isLinear(Op op, const z3::expr& right) {
  return op == Op::ToDouble || op == Op::DoubleAdd || right.is_numeral();
}

std::optional<Number> resultFor(Op op, const std::optional<Number>& left, const std::optional<Number>& right) try {
  return left && right ? std::optional(computeInDoubles(op, *left, *right)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt; // It has more digits than a number holds.
}

z3::expr unknownFunction(Op op, const z3::expr& left, const z3::expr& right) {
  const z3::sort sort = left.get_sort();
  const std::string name(spelling(op));
  return op == Op::ToDouble ? left.ctx().function(name.c_str(), sort, sort)(left)
                            : left.ctx().function(name.c_str(), sort, sort, sort)(left, right);
}

/// That the result is exact, and one of the operands has one of a few values.
z3::expr isExactAndSimple(Op op, const z3::expr& left, const z3::expr& right, const z3::expr& result) {
  z3::expr_vector ways(left.ctx());
  for (const int value : {0, 1, -1, 2, 3, 4, 5, 10, 100}) {
    const z3::expr fixed = left.ctx().num_val(value, right.get_sort());
    ways.push_back(right == fixed && result == unrounded(op, left, fixed));
    if (op == Op::DoubleMultiply) {
      ways.push_back(left == fixed && result == fixed * right);
    }
  }
  return z3::mk_or(ways);
}

} // namespace

bool usesDoubles(const Model& model) {
  return hasSubterm(model, [](const Expr& node) { return isInDoubles(node.op()); });
}

z3::expr Rounding::applyExactly(Op op, z3::expr left, z3::expr right, const z3::expr& matters) {
  if (const std::optional<Number> known = resultFor(op, numberOf(left), numberOf(right))) {
    return numeral(context_, *known);
  }
  if (isLinear(op, right) || (op == Op::DoubleMultiply && left.is_numeral())) {
    return unrounded(op, left, right);
  }
  if (op == Op::DoubleDivide || left.is_real() || right.is_real()) {
    left = asReal(left);
    right = asReal(right);
  }
  z3::expr result = unknownFunction(op, left, right);
  facts.push_back(z3::implies(matters, isExactAndSimple(op, left, right, result)));
  return result;
}

z3::expr Rounding::apply(Op op, const z3::expr_vector& operands, const z3::expr& matters) {
  if (isIgnored_) {
    return applyExactly(op, operands[0].simplify(), operands.back().simplify(), matters);
  }
  z3::expr left = rounded(operands[0], matters);
  if (op == Op::ToDouble) {
    return left;
  }
  z3::expr right = rounded(operands[1], matters);
  if (left.is_numeral() && (op == Op::DoubleAdd || op == Op::DoubleMultiply)) {
    std::swap(left, right);
  }
  const bool areWhole = left.is_int() && right.is_int() && op != Op::DoubleDivide;
  return areWhole ? call(op, left, right, matters)
                  : call(op, asReal(left).simplify(), asReal(right).simplify(), matters);
}

z3::expr Rounding::rounded(const z3::expr& number, const z3::expr& matters) {
  z3::expr plain = number.simplify();
  if (plain.is_app() && plain.decl().decl_kind() == Z3_OP_TO_REAL) {
    plain = plain.arg(0);
  }
  return calls_.contains(plain.id()) ? plain : call(Op::ToDouble, plain, plain, matters);
}

z3::expr Rounding::call(Op op, const z3::expr& left, const z3::expr& right, const z3::expr& matters) {
  if (const std::optional<Number> known = resultFor(op, numberOf(left), numberOf(right))) {
    return numeral(context_, *known);
  }
  z3::expr result = unknownFunction(op, left, right);
  const auto [entry, isNew] = calls_.try_emplace(result.id(), Call{op, left, right, result, matters});
  if (isNew) {
    describe(entry->second);
  } else if (!z3::eq(entry->second.matters, matters)) {
    entry->second.matters = entry->second.matters || matters;
  }
  return result;
}

z3::expr Rounding::isExactInteger(const z3::expr& number) {
  return wholeness_.of(number) && isAtMost(number, context_.int_val(largestExactInteger));
}

void Rounding::describe(Call& call) {
  const z3::expr& left = call.left;
  const z3::expr& right = call.right;
  const z3::expr& result = call.result;
  if (call.op == Op::ToDouble) {
    facts.push_back((left > 0) == (result > 0) && (left < 0) == (result < 0));
  } else if (call.op == Op::DoubleAdd) {
    describeSum(call);
  } else if (call.op == Op::DoubleModulo) {
    facts.push_back(z3::ite(left >= 0, result >= 0 && result <= left, result <= 0 && result >= left));
    facts.push_back(
        z3::ite(right == 0, result == 0, isAtMost(result, absolute(right)) && absolute(result) != absolute(right)));
  } else {
    describeProduct(call);
  }
  call.deferred.push_back(unknownFunction(Op::ToDouble, result, result) == result);
  if (result.is_real() && call.op != Op::DoubleDivide) {
    facts.push_back(z3::implies(wholeness_.of(left) && wholeness_.of(right), wholeness_.of(result)));
  }
  if (!isLinear(call.op, right)) {
    return;
  }
  const z3::expr exact = unrounded(call.op, left, right);
  // A sum or product of whole numbers is whole, so the predicate is not asked about that.
  const bool staysWhole = call.op != Op::DoubleDivide;
  const z3::expr fits = staysWhole ? isAtMost(exact, context_.int_val(largestExactInteger)) : isExactInteger(exact);
  (result.is_int() ? facts : call.deferred)
      .push_back(z3::implies(isExactInteger(left) && isExactInteger(right) && fits, result == exact));
  if (call.op != Op::DoubleModulo) {
    // Each number is off its double by 2^-53 of its size at most, and so is the rounded result.
    // Tiny coefficients make Z3 slow with integers, and a larger bound is true too.
    const int errorExponent = result.is_int() ? -2 : -15;
    const z3::expr size = call.op == Op::DoubleAdd ? absolute(left) + absolute(right) : absolute(exact);
    call.deferred.push_back(
        z3::implies(isNormal(left) && isNormal(right) && isNormal(exact),
                    isAtMost(asReal(result - exact), powerOfTen(context_, errorExponent) * asReal(size))));
  }
}

void Rounding::describeSum(const Call& call) {
  const z3::expr& result = call.result;
  for (const auto& [one, other] : {std::pair(call.left, call.right), std::pair(call.right, call.left)}) {
    facts.push_back(z3::implies(other >= 0, result >= one) && z3::implies(other <= 0, result <= one));
  }
  facts.push_back((result > 0) == (call.left + call.right > 0) && (result < 0) == (call.left + call.right < 0));
  if (!call.right.is_numeral()) {
    facts.push_back(result == unknownFunction(call.op, call.right, call.left));
  }
}

void Rounding::describeProduct(const Call& call) {
  const z3::expr& left = call.left;
  const z3::expr& right = call.right;
  const z3::expr size = absolute(call.result);
  facts.push_back(z3::implies(left == 0 || right == 0, call.result == 0));
  facts.push_back(z3::ite((left > 0) == (right > 0), call.result >= 0, call.result <= 0));
  if (call.op == Op::DoubleDivide) {
    facts.push_back(z3::implies(absolute(right) >= 1, size <= absolute(left)));
    facts.push_back(z3::implies(absolute(right) <= 1 && right != 0, size >= absolute(left)));
    return;
  }
  for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)}) {
    facts.push_back(z3::implies(absolute(other) >= 1, size >= absolute(one)) &&
                    z3::implies(absolute(other) <= 1, size <= absolute(one)));
    // More than half of the smallest double is not rounded to 0.
    facts.push_back(z3::implies(2 * absolute(other) > 1 && one != 0, size > 0));
  }
  if (!right.is_numeral()) {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the operation commutes.
    facts.push_back(call.result == unknownFunction(call.op, right, left));
  }
}

z3::expr Rounding::isExact(bool isLinearOnly) const {
  z3::expr_vector all(context_);
  for (const Call& call : llvm::make_second_range(calls_)) {
    all.push_back(z3::implies(call.matters, !isLinearOnly || isLinear(call.op, call.right)
                                                ? call.result == unrounded(call.op, call.left, call.right)
                                                : isExactAndSimple(call.op, call.left, call.right, call.result)));
  }
  return z3::mk_and(all);
}

void Rounding::learnIfBroken(const z3::model& solution, const z3::expr& fact) {
  if (solution.eval(fact, true).is_false()) {
    facts.push_back(fact);
  }
}

std::optional<Number> Rounding::landmarkNear(const z3::model& solution, const z3::expr& operand, bool isBelow) {
  if (operand.is_numeral()) {
    return numberOf(operand);
  }
  if (landmarks_.empty()) {
    std::set<Number> all = {0, 1, -1, largestExactInteger, -largestExactInteger};
    forEachSubterm(model_, [&](const Expr& node) {
      if (node.isConstant() && node.value().isNumber()) {
        all.insert({node.value().number(), -node.value().number()});
      }
    });
    landmarks_.assign(all.begin(), all.end());
  }
  const z3::expr value = solution.eval(asReal(operand), true);
  const auto above = llvm::partition_point(landmarks_, [&](const Number& each) {
    const z3::expr landmark = asReal(numeral(context_, each));
    return (isBelow ? landmark <= value : landmark < value).simplify().is_true();
  });
  if (above == (isBelow ? landmarks_.begin() : landmarks_.end())) {
    return std::nullopt;
  }
  return isBelow ? *(above - 1) : *above;
}

/// While their signs stay, a result rises or falls with each operand. So the results for constants bound it.
void Rounding::boundByLandmarks(const z3::model& solution, const Call& call, bool isFromBelow) {
  constexpr int mostResults = 100;
  const bool isProduct = call.op == Op::DoubleMultiply || call.op == Op::DoubleDivide;
  const bool isLeftPositive = solution.eval(call.left >= 0, true).is_true();
  const bool isRightPositive = solution.eval(call.right > 0, true).is_true();
  const bool isLeftBelow = (!isProduct || isRightPositive) == isFromBelow;
  const bool isRightBelow = (!isProduct || isLeftPositive == (call.op == Op::DoubleMultiply)) == isFromBelow;
  const std::optional<Number> left = landmarkNear(solution, call.left, isLeftBelow);
  const std::optional<Number> right = landmarkNear(solution, call.right, isRightBelow);
  const std::optional<Number> bound = resultFor(call.op, left, right);
  if (!left || !right || !bound || (call.op == Op::DoubleDivide && *right == 0)) {
    return;
  }
  const auto isBeyond = [&](const z3::expr& number, const Number& landmark, bool isBelow) {
    return applyOperator(isBelow ? Op::GreaterEqual : Op::LessEqual, number, numeral(context_, landmark));
  };
  z3::expr given = isBeyond(call.left, *left, isLeftBelow) && isBeyond(call.right, *right, isRightBelow);
  if (isProduct) {
    given = given && (isLeftPositive ? call.left >= 0 : call.left <= 0) &&
            (isRightPositive ? call.right > 0 : call.right < 0);
  }
  learnIfBroken(solution, z3::implies(given, isBeyond(call.result, *bound, isFromBelow)));
  const auto place = llvm::lower_bound(landmarks_, *bound);
  if (call.op != Op::ToDouble && (place == landmarks_.end() || *place != *bound) && resultsAdded_++ < mostResults) {
    landmarks_.insert(place, *bound);
  }
}

/// Larger operands give no smaller result; for a product or quotient, where the second operand is one positive number.
void Rounding::keepOrder(const z3::model& solution, const std::vector<const Call*>& calls) {
  std::vector<std::optional<Number>> results =
      mapToVector(calls, [&](const Call* call) { return numberOf(solution.eval(call->result, true)); });
  for (const auto& [low, lowResult] : llvm::zip(calls, results)) {
    for (const auto& [high, highResult] : llvm::zip(calls, results)) {
      if (low->op != high->op || low == high || (lowResult && highResult && *lowResult <= *highResult)) {
        continue;
      }
      const z3::expr second = low->op == Op::ToDouble || low->op == Op::DoubleAdd
                                  ? applyOperator(Op::LessEqual, low->right, high->right)
                                  : applyOperator(Op::Equal, low->right, high->right) && low->right > 0;
      learnIfBroken(solution, z3::implies(applyOperator(Op::LessEqual, low->left, high->left) && second,
                                          applyOperator(Op::LessEqual, low->result, high->result)));
    }
  }
}

bool Rounding::accepts(const z3::model& solution) {
  constexpr std::size_t mostCompared = 24;
  const std::size_t known = facts.size();
  std::vector<const Call*> inexact;
  for (const Call& call : llvm::make_second_range(calls_)) {
    if (!solution.eval(call.matters, true).is_true()) {
      continue;
    }
    for (const z3::expr& fact : call.deferred) {
      learnIfBroken(solution, fact);
    }
    const bool isDetermined =
        call.result.is_int() && isLinear(call.op, call.right) &&
        solution.eval(isExactInteger(2 * call.left) && isExactInteger(2 * call.result), true).is_true();
    if (call.op != Op::DoubleModulo && !isDetermined) {
      boundByLandmarks(solution, call, true);
      boundByLandmarks(solution, call, false);
      inexact.push_back(&call);
    }
  }
  if (inexact.size() <= mostCompared) {
    keepOrder(solution, inexact);
  }
  return facts.size() == known;
}

bool Rounding::learnResults(const z3::model& solution) {
  const std::size_t known = facts.size();
  for (const Call& call : llvm::make_second_range(calls_)) {
    const z3::expr left = solution.eval(call.left, true);
    const z3::expr right = solution.eval(call.right, true);
    const std::optional<Number> result = resultFor(call.op, numberOf(left), numberOf(right));
    if (result && solution.eval(call.matters, true).is_true()) {
      learnIfBroken(solution, z3::implies(call.left == left && call.right == right,
                                          applyOperator(Op::Equal, call.result, numeral(context_, *result))));
    }
  }
  return facts.size() > known;
}

} // namespace lowerc::backends::smt
