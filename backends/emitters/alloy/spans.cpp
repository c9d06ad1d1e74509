#include "backends/emitters/alloy/spans.h"

#include "ir/core/ranges.h"

#include <algorithm>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

Span spanOf(const Sort& sort) {
  return sort.is(Sort::Kind::Range) ? Span{static_cast<double>(sort.low), static_cast<double>(sort.high)} : anyNumber;
}

Span spanOf(const Value& value) {
  const std::optional<std::int64_t> whole = value.isNumber() ? value.number().toInt64() : std::nullopt;
  return whole ? Span{static_cast<double>(*whole), static_cast<double>(*whole)} : anyNumber;
}

/// Where they do not meet no step is possible, and any one value will do.
Span within(const Span& span, const Span& limits) {
  const double low = std::max(span.low, limits.low);
  return {low, std::max(low, std::min(span.high, limits.high))};
}

} // namespace

bool isSmall(const Span& span) {
  constexpr double largest = 255;
  return span.low >= -largest && span.high <= largest;
}

Spans::Spans(const Machine& machine) : machine_(machine) {
  const Model& model = machine.model;
  for (const Field& field : model.fields) {
    fields_.push_back(spanOf(field.initial));
  }
  for (const Cell& cell : machine.cells) {
    const std::optional<Value> initial = model.initialValue(cell);
    fields_[cell.field] = fields_[cell.field].hull(initial ? spanOf(*initial) : spanOf(model.fields[cell.field].sort));
  }
  // One round more than there are steps, since a stuck state is told by trying another.
  for (int round = 0; round <= machine.length; ++round) {
    std::vector<Span> next = fields_;
    const auto assign = [&](Id field, const Expr& value) {
      next[field] = next[field].hull(within(of(value), spanOf(model.fields[field].sort)));
    };
    for (const Action& action : machine.actions) {
      narrowParameters(action);
      for (const auto& [cell, value] : action.updates) {
        assign(cell.field, value);
      }
      for (const Action::Creation& made : action.made) {
        for (const auto& [field, value] : made.values) {
          assign(field, value);
        }
      }
    }
    if (round < machine.length) {
      fields_ = std::move(next);
    }
  }
  for (const Action& bound : machine.bounds) {
    narrowParameters(bound);
  }
}

Span Spans::of(const Expr& term) const {
  if (!term.sort().isWhole()) {
    return anyNumber;
  }
  switch (term.op()) {
  case Op::Constant:
    return spanOf(term.value());
  case Op::Variable:
    return lookupOr(parameters_, term.id(), spanOf(term.sort()));
  case Op::Field:
    return fields_[term.id()];
  case Op::IfThenElse:
    return of(term[1]).hull(of(term[2]));
  case Op::Count:
    return {0, getOrCreate(populations_, term.id(), [&] { return machine_.population(term.id()); })};
  default:
    return ofArithmetic(term);
  }
}

Span Spans::ofArithmetic(const Expr& term) const {
  const Span left = of(term[0]);
  const Span right = term.operands().size() > 1 ? of(term[1]) : left;
  if (!isSmall(left) || !isSmall(right)) {
    return anyNumber;
  }
  switch (term.op()) {
  case Op::Negate:
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
    return applyToIntervals(term.op(), left, right);
  case Op::Modulo:
    return left.hull({0, 0});
  default:
    return anyNumber;
  }
}

void Spans::narrowParameters(const Action& action) {
  for (const Expr& parameter : action.parameters) {
    parameters_[parameter.id()] = spanOf(parameter.sort());
  }
  for (const Action::Condition& condition : action.conditions) {
    for (const Expr& conjunct : condition.expr.conjuncts()) {
      if (isComparison(conjunct.op())) {
        narrow(conjunct[0], conjunct.op(), conjunct[1]);
        narrow(conjunct[1], mirrored(conjunct.op()), conjunct[0]);
      }
    }
  }
}

void Spans::narrow(const Expr& variable, Op op, const Expr& limit) {
  if (!variable.is(Op::Variable) || !variable.sort().isWhole() || op == Op::NotEqual) {
    return;
  }
  Span allowed = of(limit);
  if (op == Op::Less || op == Op::LessEqual) {
    allowed.low = anyNumber.low;
  } else if (op != Op::Equal) {
    allowed.high = anyNumber.high;
  }
  parameters_[variable.id()] = within(of(variable), allowed);
}

} // namespace lowerc::backends::alloy
