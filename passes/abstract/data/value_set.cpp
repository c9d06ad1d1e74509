#include "passes/abstract/data/value_set.h"

#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <algorithm>
#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

ValueSet truths(bool mayBeFalse, bool mayBeTrue) {
  static const std::array<ValueSet, 4> sets = {ValueSet(), ValueSet({Value(false)}), ValueSet({Value(true)}),
                                               ValueSet({Value(false), Value(true)})};
  return sets[(mayBeFalse ? 1 : 0) + (mayBeTrue ? 2 : 0)];
}

ValueSet anyOfSort(const Model& model, const Expr& expr) {
  const Sort sort = expr.is(Op::Count) ? Sort::range(0, countOf(model.objectsOf(expr.id()))) : expr.sort();
  if (sort.is(Sort::Kind::Bool)) {
    return truths(true, true);
  }
  const bool small = sort.is(Sort::Kind::Range) && static_cast<std::size_t>(sort.high - sort.low) < ValueSet::capacity;
  return small ? ValueSet(model.valuesOf(sort)) : ValueSet::any();
}

class SetEvaluator {
public:
  SetEvaluator(const Model& model, const CellValues& cellValues, std::size_t& work)
      : model_(model), cellValues_(cellValues), work_(work) {}

  ValueSet valuesOf(const Expr& expr) {
    ++work_;
    if (expr.isConstant()) {
      return ValueSet({expr.value()});
    }
    if (isDataCell(expr)) {
      return cellValues_(expr);
    }
    return getOrCreate(known_, expr, [&] { return compute(expr); });
  }

private:
  ValueSet compute(const Expr& expr) {
    if (expr.is(Op::And) || expr.is(Op::Or)) {
      return connective(expr);
    }
    if (isComparison(expr.op()) && expr[0].is(Op::Field) && expr[1].isConstant() && !isDataCell(expr[0])) {
      return truths(true, true); // Trying each value of a wide range would tell no more.
    }
    if (expr.is(Op::IfThenElse)) {
      return conditional(expr);
    }
    return isFunction(expr.op()) ? function(expr) : anyOfSort(model_, expr);
  }

  ValueSet connective(const Expr& expr) {
    const bool deciding = expr.is(Op::Or);
    bool mayDecide = false;
    bool mayNot = true;
    for (const Expr& operand : expr.operands()) {
      const ValueSet values = valuesOf(operand);
      mayDecide = mayDecide || values.mayBe(Value(deciding));
      mayNot = mayNot && values.mayBe(Value(!deciding));
      if (mayDecide && !mayNot) {
        break;
      }
    }
    return deciding ? truths(mayNot, mayDecide) : truths(mayDecide, mayNot);
  }

  ValueSet conditional(const Expr& expr) {
    const ValueSet condition = valuesOf(expr[0]);
    ValueSet result;
    for (const bool truth : {true, false}) {
      if (condition.mayBe(Value(truth))) {
        result.add(valuesOf(expr[truth ? 1 : 2]));
      }
    }
    work_ += result.isAny() ? 0 : result.values().size();
    return result;
  }

  ValueSet function(const Expr& expr) {
    constexpr std::size_t mostCombinations = 20'000;
    std::vector<std::vector<Value>> operands;
    std::size_t combinations = 1;
    for (const Expr& operand : expr.operands()) {
      const ValueSet values = valuesOf(operand);
      combinations *= values.isAny() ? mostCombinations + 1 : values.values().size();
      if (values.isAny() || combinations > mostCombinations) {
        return anyOfSort(model_, expr);
      }
      operands.push_back(values.values());
    }
    const bool isTest = expr.sort().is(Sort::Kind::Bool);
    std::vector<Value> results;
    try {
      forEachCombination(operands, [&](const std::vector<Value>& values) {
        results.push_back(applyFunction(expr.op(), values));
        return !isTest || results.back() == results.front(); // A test has no third outcome.
      });
    } catch (const Error&) {
      return anyOfSort(model_, expr); // A number outgrew exact arithmetic.
    }
    work_ += results.size();
    if (isTest && !results.empty()) {
      return truths(!results.front().truth() || !results.back().truth(),
                    results.front().truth() || results.back().truth());
    }
    return ValueSet(std::move(results));
  }

  const Model& model_;
  const CellValues& cellValues_;
  std::size_t& work_;
  /// An expression may share a subexpression many times.
  std::unordered_map<Expr, ValueSet, ExprHash> known_;
};

} // namespace

ValueSet::ValueSet(std::vector<Value> values) {
  constexpr std::size_t longestString = 4096;
  if (!std::is_sorted(values.begin(), values.end())) {
    std::sort(values.begin(), values.end());
  }
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const auto tooLong = [](const Value& value) { return value.isString() && value.string().size() > longestString; };
  if (values.size() <= capacity && llvm::none_of(values, tooLong)) {
    values_ = std::make_shared<const std::vector<Value>>(std::move(values));
  }
}

bool ValueSet::mayBe(const Value& value) const {
  return isAny() || std::binary_search(values_->begin(), values_->end(), value);
}

bool ValueSet::operator==(const ValueSet& other) const {
  return values_ == other.values_ || (!isAny() && !other.isAny() && *values_ == *other.values_);
}

bool ValueSet::add(const ValueSet& other) {
  if (isAny() || values_ == other.values_) {
    return false;
  }
  if (!other.isAny() && std::includes(values_->begin(), values_->end(), other.values_->begin(), other.values_->end())) {
    return false;
  }
  if (other.isAny() || std::includes(other.values_->begin(), other.values_->end(), values_->begin(), values_->end())) {
    *this = other;
    return true;
  }
  std::vector<Value> both;
  std::set_union(values_->begin(), values_->end(), other.values_->begin(), other.values_->end(),
                 std::back_inserter(both));
  *this = ValueSet(std::move(both));
  return true;
}

ValueSet ValueSet::intersection(const ValueSet& other) const {
  if (isAny() || other.isAny() || values_ == other.values_) {
    return isAny() ? other : *this;
  }
  std::vector<Value> common;
  std::set_intersection(values_->begin(), values_->end(), other.values_->begin(), other.values_->end(),
                        std::back_inserter(common));
  return ValueSet(std::move(common));
}

bool isDataCell(const Expr& expr) {
  return (expr.is(Op::Field) || expr.is(Op::Variable)) && expr.sort().isUnbounded();
}

std::vector<Expr> dataCellsIn(const Expr& expr) {
  return subtermsWhere(expr, isDataCell);
}

ValueSet possibleValues(const Model& model, const Expr& expr, const CellValues& cellValues, std::size_t& work) {
  return SetEvaluator(model, cellValues, work).valuesOf(expr);
}

} // namespace lowerc::passes
