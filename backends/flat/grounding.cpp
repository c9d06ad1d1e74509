#include "backends/flat/grounding.h"

#include "ir/analysis/population.h"
#include "ir/core/diagnostics.h"
#include "ir/core/spelling.h"
#include "ir/semantics/values.h"
#include "ir/semantics/views.h"

#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

/// A sum as a balanced tree, so that counting many objects stays shallow.
Expr sumOf(const std::vector<Expr>& terms, std::size_t begin, std::size_t end) {
  if (end - begin <= 1) {
    return begin == end ? Expr::number(0) : terms[begin];
  }
  const std::size_t middle = (begin + end) / 2;
  return Expr::apply(Op::Add, {sumOf(terms, begin, middle), sumOf(terms, middle, end)});
}

/// Decides a comparison that the ranges of its variables settle.
Expr settleByRange(const Expr& node) {
  if (!isComparison(node.op()) || !node[0].sort().isNumeric()) {
    return node;
  }
  const Interval left = intervalOf(node[0]);
  const Interval right = intervalOf(node[1]);
  const Value atLeast = applyFunction(node.op(), {left.low, right.high});
  const Value atMost = applyFunction(node.op(), {left.high, right.low});
  const bool disjoint = left.high < right.low || right.high < left.low;
  const bool settled = isEquality(node.op()) ? disjoint : atLeast == atMost;
  return settled ? Expr::constant(atLeast) : node;
}

} // namespace

std::int64_t codeOf(const Value& value) {
  if (value.isBool()) {
    return value.truth() ? 1 : 0;
  }
  if (value.isNumber()) {
    return value.number().toInt64().value_or(0);
  }
  return value.isMember() ? value.member().index : value.object() + 1;
}

Value valueOfCode(std::int64_t code, const Sort& sort) {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return Value(code != 0);
  case Sort::Kind::Enum:
    return EnumMember{sort.id, static_cast<int>(code)};
  case Sort::Kind::Ref:
    return ObjectRef{static_cast<Id>(code - 1)};
  default:
    return Number(code);
  }
}

Interval<Number> intervalOf(const Expr& expr) {
  if (expr.isConstant()) {
    return {expr.value().number(), expr.value().number()};
  }
  if (expr.is(Op::Variable)) {
    return {expr.sort().low, expr.sort().high};
  }
  const Interval first = intervalOf(expr[expr.is(Op::IfThenElse) ? 1 : 0]);
  const Interval last = expr.is(Op::Negate) ? first : intervalOf(expr.operands().back());
  const Interval result = expr.is(Op::IfThenElse) ? first.hull(last) : applyToIntervals(expr.op(), first, last);
  if (!result.low.toInt64() || !result.high.toInt64()) {
    throw Error(code::limit, {}, "a computation on ranges may need more than 64 bits");
  }
  return result;
}

Expr substitute(const Expr& expr, const std::map<Id, Expr>& values) {
  if (expr.is(Op::Variable)) {
    return expr.name().empty() ? lookupOr(values, expr.id(), expr) : expr;
  }
  return settleByRange(expr.mapOperands([&](const Expr& operand) { return substitute(operand, values); }));
}

Expr withValue(const Expr& expr, const Expr& variable, const Value& value) {
  if (expr.is(Op::Variable)) {
    return expr == variable ? Expr::constant(value, variable.sort()) : expr;
  }
  return settleByRange(expr.mapOperands([&](const Expr& operand) { return withValue(operand, variable, value); }));
}

Grounding::Grounding(const Model& model) : model_(&model) {
  const std::set<Id> assigned = EffectSummary(model).assigned;
  for (Id id = 0; id < countOf(model.objects); ++id) {
    const Object& object = model.objects[id];
    for (const Cell& cell : model.cellsOf(id)) {
      if (cell.field == none) {
        const Expr start = locationConstant(object.owner, object.location);
        variableOf_[cell] = addVariable({"at", start.sort(), start.value(), cell}).id();
      } else if (assigned.contains(cell.field) || !model.initialValue(cell)) {
        const Field& field = model.fields[cell.field];
        variableOf_[cell] = addVariable({field.name, field.sort, model.initialValue(cell), cell}).id();
      }
    }
  }
}

std::map<Id, Expr> Grounding::initialValues() const {
  std::map<Id, Expr> values;
  for (Id id = 0; id < countOf(variables_); ++id) {
    if (const Variable& variable = variables_[id]; variable.initial) {
      values[id] = Expr::constant(*variable.initial, variable.sort);
    }
  }
  return values;
}

std::vector<Id> Grounding::observedBy(Id agent) const {
  const std::set<Cell> observed = cellsObservedBy(*model_, agent);
  std::vector<Id> seen;
  for (const auto& [cell, variable] : variableOf_) {
    if (model_->agents[agent].observesAll || observed.contains(cell)) {
      seen.push_back(variable);
    }
  }
  return seen;
}

Expr Grounding::locationConstant(Id owner, Id location) const {
  return Expr::constant(EnumMember{countOf(model_->enumerations) + owner, location});
}

std::vector<std::pair<Id, Expr>> Grounding::denotations(const Expr& reference) const {
  if (reference.isConstant()) {
    if (reference.value().object() == none) {
      return {};
    }
    return {{reference.value().object(), Expr()}};
  }
  return mapToVector(model_->objectsOf(reference.sort().id),
                     [&](Id object) { return std::pair(object, equal(reference, model_->objectExpr(object))); });
}

Expr Grounding::read(const Expr& reference, const Expr& access) const {
  const bool isLocation = access.is(Op::At);
  Expr result = isLocation ? Expr::boolean(false) : Expr::constant(model_->fields[access.id()].initial, access.sort());
  for (const auto& [object, condition] : denotations(reference)) {
    const Cell cell{object, isLocation ? none : access.id()};
    const Id variable = variableOf(cell);
    Expr value = variable != none ? variableExpr(variable)
                                  : Expr::constant(model_->initialValue(cell).value_or(Value()), access.sort());
    if (isLocation) {
      value = equal(value, locationConstant(model_->objects[object].owner, access.id()));
    }
    result = ifThenElse(condition, value, result);
  }
  return result;
}

Expr Grounding::unroll(const Expr& quantifier, Substitution bound) const {
  std::vector<Expr> parts;
  for (const Id object : model_->objectsOf(quantifier.id())) {
    bound[quantifier.name()] = model_->objectExpr(object);
    const Expr part = ground(quantifier[0], bound);
    parts.push_back(quantifier.is(Op::Count) ? ifThenElse(part, Expr::number(1), Expr::number(0)) : part);
  }
  if (quantifier.is(Op::Count)) {
    return sumOf(parts, 0, parts.size());
  }
  return quantifier.is(Op::Exists) ? anyOf(parts) : allOf(parts);
}

Expr Grounding::ground(const Expr& expr, const Substitution& bound) const {
  switch (expr.op()) {
  case Op::Variable:
    return bound.at(expr.name());
  case Op::Predicate:
    return ground(model_->expandPredicates(expr));
  case Op::Field:
  case Op::At:
    return read(ground(expr[0], bound), expr);
  case Op::Implies:
    return !ground(expr[0], bound) || ground(expr[1], bound);
  default:
    if (isQuantifier(expr.op())) {
      return unroll(expr, bound);
    }
    return settleByRange(expr.mapOperands([&](const Expr& operand) { return ground(operand, bound); }));
  }
}

std::vector<Value> Grounding::valuesOf(Id variable) const {
  const Sort& sort = variables_[variable].sort;
  const Id owner = sort.id - countOf(model_->enumerations);
  if (sort.is(Sort::Kind::Enum) && owner >= 0) {
    return mapToVector(idsOf(model_->classes[owner].locations),
                       [&](Id location) { return Value(EnumMember{sort.id, location}); });
  }
  return fieldValuesOf(*model_, sort);
}

std::int64_t Grounding::highestCode(const Sort& sort) const {
  if (sort.is(Sort::Kind::Enum)) {
    const Id owner = sort.id - countOf(model_->enumerations);
    return (owner >= 0 ? countOf(model_->classes[owner].locations) : countOf(model_->enumerations[sort.id].members)) -
           1;
  }
  if (sort.is(Sort::Kind::Ref)) {
    const std::vector<Id> objects = model_->objectsOf(sort.id);
    return objects.empty() ? 0 : objects.back() + 1;
  }
  return sort.is(Sort::Kind::Bool) ? 1 : sort.high;
}

std::string Grounding::nameOf(Id variable) const {
  const auto [object, field] = variables_[variable].cell;
  return field == none ? model_->objects[object].name : model_->sourceName(model_->objects[object].name, field);
}

std::string Grounding::label(const Value& value) const {
  const Id owner = value.isMember() ? value.member().enumeration - countOf(model_->enumerations) : none;
  return owner >= 0 ? model_->classes[owner].locations[value.member().index].name : plainName(*model_, value);
}

std::string Grounding::listed(const Value& value) const {
  return value.isString() ? spellString(value.string()) : listedName(label(value));
}

} // namespace lowerc::backends
