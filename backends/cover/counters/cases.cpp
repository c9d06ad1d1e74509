// Conditions as unions of boxes.
#include "backends/cover/counters/cases.h"

#include "backends/budget.h"
#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

Cases onlyCase(Case whole) {
  Cases cases;
  cases.push_back(std::move(whole));
  return cases;
}

void addWhereAtLeast(Case whole, const Vector& weights, Count bound, Cases& parts) {
  std::vector<Vector> lows;
  raiseSum(whole.box.low, weights, bound, lows);
  whole.box.low.clear();
  for (Vector& low : lows) {
    if (respects(low, whole.box.high)) {
      parts.emplace_back(whole).box.low = std::move(low);
    }
  }
}

/// Shares out `slack`, by which the sum may exceed its least value, in every way among the places from `next` on.
void addWhereWithin(Case whole, const Vector& weights, std::size_t next, Count slack, Cases& parts) {
  for (; next < weights.size(); ++next) {
    const auto [place, weight] = weights[next];
    const Count low = countAt(whole.box.low, place);
    const Tokens* high = entryOf(whole.box.high, place);
    const Count most = std::min(slack / weight, high != nullptr ? high->count - low : omega);
    const bool isLast = next + 1 == weights.size();
    for (Count share = most; share > 0 && !isLast; --share) {
      setCount(whole.box.high, place, low + share);
      addWhereWithin(whole, weights, next + 1, slack - share * weight, parts);
    }
    setCount(whole.box.high, place, isLast ? low + most : low);
  }
  if (parts.size() >= limits::groundRules) {
    throw OutOfBudget("a sum of counters can keep its bound in more than " + std::to_string(limits::groundRules) +
                      " ways");
  }
  parts.push_back(std::move(whole));
}

void addWhereAtMost(Case whole, const Vector& weights, Count bound, Cases& parts) {
  if (const Count slack = plus(bound, -weightedSum(weights, whole.box.low)); slack >= 0) {
    addWhereWithin(std::move(whole), weights, 0, slack, parts);
  }
}

} // namespace

void CaseSplitter::checkSize(std::size_t cases) {
  constexpr std::size_t checksPerClockReading = 256;
  constexpr std::size_t bytesPerCase = 400;
  if (cases > limits::groundRules) {
    throw OutOfBudget("the values of finite cells make more than " + std::to_string(limits::groundRules) + " cases");
  }
  if (++checks_ % checksPerClockReading == 0) {
    checkBudget(resources_, cases * bytesPerCase);
  }
}

void CaseSplitter::addWhere(Case whole, const Comparison& comparison, Cases& parts) {
  const auto& [weights, op, bound] = comparison;
  if (op == Op::Equal) {
    Cases reaching;
    addWhereAtLeast(std::move(whole), weights, bound, reaching);
    for (Case& each : reaching) {
      addWhereAtMost(std::move(each), weights, bound, parts);
    }
  } else if (op == Op::NotEqual) {
    addWhereAtMost(whole, weights, plus(bound, -1), parts);
    addWhereAtLeast(std::move(whole), weights, plus(bound, 1), parts);
  } else if (op == Op::Less || op == Op::LessEqual) {
    addWhereAtMost(std::move(whole), weights, plus(bound, op == Op::Less ? -1 : 0), parts);
  } else {
    addWhereAtLeast(std::move(whole), weights, plus(bound, op == Op::Greater ? 1 : 0), parts);
  }
}

Cases CaseSplitter::splitAsNeeded(const Case& whole) {
  Cases parts;
  if (const CellPlaces* cell = neededCell()) {
    for (Id value = 0; value < countOf(cell->values); ++value) {
      parts.push_back(whole.with(*cell, value));
    }
    return parts;
  }
  Comparison comparison = std::get<Comparison>(needed_);
  addWhere(whole, comparison, parts);
  comparison.op = opposite(comparison.op);
  addWhere(whole, comparison, parts);
  return parts;
}

void CaseSplitter::forEachValue(Case whole, const Expr& expr, llvm::function_ref<void(Case, const Term&)> see) {
  if (const std::optional<Term> term = evaluate(whole, expr)) {
    see(std::move(whole), *term);
    return;
  }
  for (Case& part : splitAsNeeded(whole)) {
    checkSize(0);
    forEachValue(std::move(part), expr, see);
  }
}

void CaseSplitter::addWhereJoined(Case whole, const Expr& condition, bool truth, Cases& parts) {
  if ((condition.is(Op::And) || condition.is(Op::Forall)) == truth) {
    Cases remaining = onlyCase(std::move(whole));
    forEachPart(condition, [&](const Expr& part, bool asItStands) {
      remaining = where(std::move(remaining), part, truth == asItStands);
      return !remaining.empty();
    });
    std::move(remaining.begin(), remaining.end(), std::back_inserter(parts));
  } else if (const std::optional<Term> settled = evaluate(whole, condition)) {
    if (settled->value.truth() == truth) {
      parts.push_back(std::move(whole));
    }
  } else {
    forEachPart(condition, [&](const Expr& part, bool asItStands) {
      addWhere(whole, part, truth == asItStands, parts);
      return true;
    });
  }
}

void CaseSplitter::addWhere(Case whole, const Expr& condition, bool truth, Cases& parts) {
  checkSize(parts.size());
  if (condition.is(Op::Not)) {
    addWhere(std::move(whole), condition[0], !truth, parts);
  } else if (condition.is(Op::Predicate)) {
    addWhere(std::move(whole), model_.predicates[condition.id()].body, truth, parts);
  } else if (isConnective(condition.op()) || isQuantifier(condition.op())) {
    addWhereJoined(std::move(whole), condition, truth, parts);
  } else if (condition.is(Op::IfThenElse)) {
    forEachValue(std::move(whole), condition[0], [&](Case part, const Term& test) {
      addWhere(std::move(part), condition[test.value.truth() ? 1 : 2], truth, parts);
    });
  } else if (isComparison(condition.op()) && condition[0].sort().isNumeric()) {
    const Op op = truth ? condition.op() : opposite(condition.op());
    forEachValue(std::move(whole), condition[0], [&](Case outer, const Term& left) {
      forEachValue(std::move(outer), condition[1], [&](Case part, const Term& right) {
        if (left.counters != right.counters) {
          addWhere(std::move(part), comparisonOf(op, left, right), parts);
        } else if (applyFunction(op, {left.value, right.value}).truth()) {
          parts.push_back(std::move(part));
        }
        checkSize(parts.size());
      });
    });
  } else {
    forEachValue(std::move(whole), condition, [&](Case part, const Term& result) {
      if (result.value.truth() == truth) {
        parts.push_back(std::move(part));
      }
      checkSize(parts.size());
    });
  }
}

Cases CaseSplitter::where(Cases cases, const Expr& condition, bool truth) {
  Cases parts;
  for (Case& each : cases) {
    addWhere(std::move(each), condition, truth, parts);
  }
  return parts;
}

} // namespace lowerc::backends::counters
