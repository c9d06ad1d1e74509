// Interval analysis with widening and narrowing, after Cousot and Cousot, with one interval for each field. A guard's
// comparisons with constants bound what its rule reads.
#include "ir/analysis/integers.h"
#include "ir/core/walk.h"
#include "passes/common/size.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/optimise.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

using Span = Interval<Number>;

Span spanOfSort(const Sort& range) {
  return {range.low, range.high};
}

/// The part in which `value OP bound` holds.
Span where(const Span& span, Op op, const Number& bound) {
  const auto& [low, high] = span;
  switch (op) {
  case Op::Equal:
    return {std::max(low, bound), std::min(high, bound)};
  case Op::NotEqual:
    return {low == bound ? low + 1 : low, high == bound ? high - 1 : high};
  case Op::Less:
  case Op::LessEqual:
    return {low, std::min(high, op == Op::Less ? bound - 1 : bound)};
  default:
    return {std::max(low, op == Op::Greater ? bound + 1 : bound), high};
  }
}

class Ranges {
public:
  Ranges(const Model& model, WorkBudget& budget) : model_(model), budget_(budget), starts_(model.fields.size()) {
    for (Id id = 0; id < countOf(model.fields); ++id) {
      if (const Field& field = model.fields[id]; field.sort.is(Sort::Kind::Range)) {
        starts_[id] = field.arbitrary ? spanOfSort(field.sort) : Span{field.initial.number(), field.initial.number()};
      }
    }
    for (const Object& object : model.objects) {
      for (const auto& [field, value] : object.values) {
        if (model.fields[field].sort.is(Sort::Kind::Range)) {
          starts_[field] = starts_[field].hull({value.number(), value.number()});
        }
      }
    }
  }

  std::vector<Span> solve() {
    constexpr int roundsBeforeWidening = 4;
    constexpr int roundsAfter = 3;
    spans_ = starts_;
    for (int round = 0; grow(round >= roundsBeforeWidening); ++round) {
    }
    for (int round = 0; round < roundsAfter; ++round) {
      spans_ = assigned();
    }
    return spans_;
  }

private:
  using Known = std::unordered_map<Expr, Span, ExprHash>;

  bool grow(bool widens) {
    const std::vector<Span> next = assigned();
    bool hasGrown = false;
    for (Id id = 0; id < countOf(next); ++id) {
      Span grown = spans_[id].hull(next[id]);
      if (widens && grown.low < spans_[id].low) {
        grown.low = model_.fields[id].sort.low;
      }
      if (widens && grown.high > spans_[id].high) {
        grown.high = model_.fields[id].sort.high;
      }
      hasGrown = hasGrown || grown != spans_[id];
      spans_[id] = grown;
    }
    return hasGrown;
  }

  /// A field that may overflow keeps its whole range, which the warning names.
  std::vector<Span> assigned() const {
    budget_.spend(starts_.size() * cost::make + model_.rules.size() * cost::insert);
    std::vector<Span> spans = starts_;
    for (const Rule& rule : model_.rules) {
      forEachEffect(rule.effects, [&](const Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && model_.fields[effect.field].sort.is(Sort::Kind::Range)) {
          const Span whole = spanOfSort(model_.fields[effect.field].sort);
          const Span value = spanOf(effect.value, assuming({}, rule.guard)).value_or(whole);
          spans[effect.field] = spans[effect.field].hull(whole.hull(value) == whole ? value : whole);
        }
      });
    }
    return spans;
  }

  Known assuming(Known known, const Expr& condition) const {
    budget_.spend((known.size() + condition.operands().size()) * cost::insert);
    for (const Expr& test : condition.conjuncts()) {
      if (isComparison(test.op()) && test[0].sort().isWhole() && test[1].isConstant() && test[1].sort().isWhole()) {
        if (const std::optional<Span> span = spanOf(test[0], known)) {
          known.insert_or_assign(test[0], where(*span, test.op(), test[1].value().number()));
        }
      }
    }
    return known;
  }

  std::optional<Span> spanOf(const Expr& expr, const Known& known) const {
    budget_.spend(cost::make);
    if (const auto found = known.find(expr); found != known.end()) {
      return found->second;
    }
    if (expr.isConstant()) {
      return Span{expr.value().number(), expr.value().number()};
    }
    if (expr.is(Op::Field) || expr.is(Op::Variable)) {
      const Span span = expr.is(Op::Field) ? spans_[expr.id()] : spanOfSort(expr.sort());
      return expr.sort().is(Sort::Kind::Range) ? std::optional(span) : std::nullopt;
    }
    const bool isChoice = expr.is(Op::IfThenElse);
    if (!isChoice && !expr.is(Op::Add) && !expr.is(Op::Subtract) && !expr.is(Op::Multiply) && !expr.is(Op::Modulo)) {
      return std::nullopt;
    }
    const std::optional<Span> left = isChoice ? spanOf(expr[1], assuming(known, expr[0])) : spanOf(expr[0], known);
    const std::optional<Span> right = isChoice ? spanOf(expr[2], assuming(known, !expr[0])) : spanOf(expr[1], known);
    if (!left || !right) {
      return std::nullopt;
    }
    if (isChoice) {
      return left->hull(*right);
    }
    return left->isEmpty() ? left : right->isEmpty() ? right : applyToIntervals(expr.op(), *left, *right);
  }

  const Model& model_;
  WorkBudget& budget_;
  std::vector<Span> starts_;
  std::vector<Span> spans_;
};

} // namespace

Transformed narrow(const Model& model) {
  WorkBudget budget = budgetFor(model);
  const std::vector<Span> spans = Ranges(model, budget).solve();
  const auto bitsOf = [](const Sort& sort) { return std::bit_width(static_cast<std::uint64_t>(sort.high - sort.low)); };
  Model narrowed = model;
  bool hasChanged = false;
  for (Id id = 0; id < countOf(model.fields); ++id) {
    Sort& sort = narrowed.fields[id].sort;
    const Sort needed = Sort::range(spans[id].low.toInt64().value_or(0), spans[id].high.toInt64().value_or(0));
    // A range that is no smaller in a state would only need more checks where it is copied.
    if (sort.is(Sort::Kind::Range) && bitsOf(needed) < bitsOf(sort)) {
      sort = needed;
      hasChanged = true;
    }
  }
  if (hasChanged) {
    rewriteNodes(narrowed, [&](const Expr& node) {
      return node.is(Op::Field) ? Expr::field(node[0], node.id(), narrowed.fields[node.id()].sort) : node;
    });
  }
  return {std::move(narrowed)};
}

} // namespace lowerc::passes
