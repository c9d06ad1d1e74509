// Conditions as unions of boxes.
#include "backends/engines/cover/counters/cases.h"

#include "backends/common/budget.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"

namespace lowerc::backends::counters {

using namespace ir;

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
  Box box = std::exchange(whole.box, {});
  std::vector<Box> boxes;
  if (op == Op::Equal) {
    addWithSumAtLeast(std::move(box), weights, bound, boxes);
    for (Box& reaching : std::exchange(boxes, {})) {
      addWithSumAtMost(std::move(reaching), weights, bound, boxes);
    }
  } else if (op == Op::NotEqual) {
    addWithSumAtMost(box, weights, plus(bound, -1), boxes);
    addWithSumAtLeast(std::move(box), weights, plus(bound, 1), boxes);
  } else if (op == Op::Less || op == Op::LessEqual) {
    addWithSumAtMost(std::move(box), weights, plus(bound, op == Op::Less ? -1 : 0), boxes);
  } else {
    addWithSumAtLeast(std::move(box), weights, plus(bound, op == Op::Greater ? 1 : 0), boxes);
  }
  for (Box& each : boxes) {
    parts.emplace_back(whole).box = std::move(each);
  }
}

Cases CaseSplitter::splitAsNeeded(const Case& whole) {
  if (std::holds_alternative<const CellPlaces*>(needed_)) {
    const CellPlaces& cell = *std::get<const CellPlaces*>(needed_);
    return mapToVector(idsOf(cell.values), [&](Id value) { return whole.with(cell, value); });
  }
  Cases parts;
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
    Cases remaining;
    remaining.push_back(std::move(whole));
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
