#include "passes/lower/objects/census.h"

#include "ir/analysis/population.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"

namespace lowerc::passes {

using namespace ir;

namespace {

/// Over the objects that are selected already, and then over one more in each state.
Expr countedQuantifier(const Expr& expr, const Selection& selection, Census& census) {
  std::vector<Expr> parts;
  Selection inner = selection;
  const auto addPart = [&](Id position, const Expr& number) {
    inner.objects[expr.name()] = position;
    const Expr body = counted(expr[0], inner, census);
    if (expr.is(Op::Count)) {
      parts.push_back(ifThenElse(body, number, Expr::number(0)));
      return;
    }
    const Expr isThere = number.isConstant() ? Expr() : Expr::apply(Op::Greater, {number[0], number[1]});
    parts.push_back(isThere && (expr.is(Op::Exists) ? body : !body));
  };
  for (Id position = 0; position < countOf(selection.states); ++position) {
    if (const Id state = selection.states[position]; state != none && census.states()[state].owner == expr.id()) {
      addPart(position, Expr::number(1));
    }
  }
  inner.states.push_back(none);
  for (const Id state : census.statesOf(expr.id())) {
    inner.states.back() = state;
    addPart(countOf(selection.states),
            Expr::apply(Op::Subtract, {census.counter(state), Expr::number(selection.countIn(state))}));
  }
  if (!expr.is(Op::Count)) {
    return expr.is(Op::Exists) ? anyOf(parts) : !anyOf(parts);
  }
  Expr sum = Expr::number(0);
  for (const Expr& part : parts) {
    if (part != Expr::number(0)) {
      sum = Expr::apply(Op::Add, {sum, part});
    }
  }
  return sum;
}

Expr countedRead(const Expr& expr, const Selection& selection, const Census& census) {
  const Id position = selection.positionOf(expr[0]);
  const Id state = position == none ? none : selection.states[position];
  if (expr.is(Op::At)) {
    return Expr::boolean(state != none && census.states()[state].location == expr.id());
  }
  return Expr::constant(state == none ? census.model().fields[expr.id()].initial
                                      : census.states()[state].fields.at(expr.id()),
                        expr.sort());
}

/// Folding what never changes keeps states out of the census that no run has.
Expr folded(const Expr& expr, const Census& census) {
  if (!expr.is(Op::Field) || !expr[0].isConstant()) {
    return expr;
  }
  const Model& model = census.model();
  const Id object = expr[0].value().object();
  const std::optional<Value> value = object == none                 ? model.fields[expr.id()].initial
                                     : census.isConstant(expr.id()) ? model.initialValue({object, expr.id()})
                                                                    : std::nullopt;
  return value ? Expr::constant(*value, expr.sort()) : expr;
}

} // namespace

Census::Census(const Population& population, Builder& builder)
    : population_(population), builder_(builder), holder_(builder.addSingleton("number of", {})) {
  assigned_ = EffectSummary(model()).assigned;
}

Id Census::idOf(const Instance& state) {
  constexpr Id mostStates = 2000;
  const auto [entry, isNew] = ids_.try_emplace(state, countOf(states_));
  if (!isNew) {
    return entry->second;
  }
  if (entry->second == mostStates) {
    throw Uncountable();
  }
  const Class& owner = model().classes[state.owner];
  const ExprPrinter print(model(), ExprPrinter::Names::Source);
  std::string name = owner.name + (owner.locations.empty() ? "" : " at " + owner.locations[state.location].name);
  for (const auto& [field, value] : state.fields) {
    if (value != model().fields[field].initial) {
      name += ", " + model().fields[field].name + " = " + print.value(value);
    }
  }
  counters_.push_back(builder_.addField(holder_, name, Sort::integer(), {owner.origin.place}));
  // No rule assigns it yet, but it is no constant.
  assigned_.insert(counters_.back().id());
  return append(states_, state);
}

std::vector<Id> Census::statesOf(Id owner) const {
  return filterToVector(idsOf(states_), [&](Id id) { return states_[id].owner == owner; });
}

void Census::spend() {
  constexpr std::size_t mostWork = 1'000'000;
  if (++work_ > mostWork) {
    throw Uncountable();
  }
}

Id Selection::positionOf(const Expr& object) const {
  if (object.isConstant() && object.value().object() == none) {
    return none;
  }
  if (!object.is(Op::Variable)) {
    throw Uncountable();
  }
  return objects.at(object.name());
}

Expr counted(const Expr& expr, const Selection& selection, Census& census) {
  census.spend();
  if (census.counts(expr.sort())) {
    throw Uncountable();
  }
  if (expr.is(Op::Variable) && selection.constants.contains(expr.name())) {
    return selection.constants.at(expr.name());
  }
  if (expr.is(Op::Predicate)) {
    return counted(census.model().expandPredicates(expr), {}, census);
  }
  if (isQuantifier(expr.op()) && census.counts(Sort::ref(expr.id()))) {
    return countedQuantifier(expr, selection, census);
  }
  if (isQuantifier(expr.op())) {
    Selection inner = selection;
    inner.constants.erase(expr.name());
    return expr.mapOperands([&](const Expr& body) { return counted(body, inner, census); });
  }
  if ((expr.is(Op::Field) || expr.is(Op::At)) && census.counts(expr[0].sort())) {
    return countedRead(expr, selection, census);
  }
  if (isEquality(expr.op()) && census.counts(expr[0].sort())) {
    return Expr::boolean((selection.positionOf(expr[0]) == selection.positionOf(expr[1])) == expr.is(Op::Equal));
  }
  bool isDecided = false;
  const Expr result = expr.mapOperands([&](const Expr& operand) {
    const Expr part = isDecided ? Expr::boolean(false) : counted(operand, selection, census);
    isDecided = isDecided || (expr.is(Op::And) && part.isFalse());
    return part;
  });
  return folded(result, census);
}

} // namespace lowerc::passes
