#include "backends/engines/cover/induction/worlds.h"
#include "backends/engines/smt/arithmetic.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

namespace lowerc::backends::induction {

using namespace ir;

Logic::Logic(z3::context& context, const Model& model)
    : context_(context), model_(model), isMade_(model.classes.size()), isDeleted_(model.classes.size()) {
  const auto call = [this](const std::string& name, Id id, const z3::expr& object, const z3::sort& result) {
    return context_.function((name + std::to_string(id)).c_str(), object.get_sort(), result)(object);
  };
  any_.isLive = [=, this](Id owner, const z3::expr& object) {
    return call("live", owner, object, context_.bool_sort());
  };
  any_.location = [=, this](Id owner, const z3::expr& object) {
    return call("at", owner, object, context_.int_sort());
  };
  any_.field = [=, this](Id field, const z3::expr& object) {
    return call("field", field, object, sortOf(model_.fields[field].sort));
  };
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.creates()) {
        isMade_[effect.owner] = true;
      } else if (effect.kind == Effect::Kind::Delete) {
        isDeleted_[effect.object.sort().id] = true;
      }
    });
  }
}

z3::sort Logic::sortOf(const Sort& sort) {
  if (sort.is(Sort::Kind::String) || sort.is(Sort::Kind::Decimal)) {
    throw Error(code::unsupported, {}, "the checker takes no strings or decimals");
  }
  return sort.is(Sort::Kind::Ref)    ? context_.uninterpreted_sort(("class" + std::to_string(sort.id)).c_str())
         : sort.is(Sort::Kind::Bool) ? context_.bool_sort()
                                     : context_.int_sort();
}

z3::expr Logic::fresh(const Sort& sort) {
  return context_.constant(("x" + std::to_string(++freshNames_)).c_str(), sortOf(sort));
}

z3::expr Logic::constant(const Value& value, const Sort& sort) {
  const z3::sort own = sortOf(sort);
  if (value.isRef()) {
    return context_.constant(("object" + std::to_string(value.object()) + "of" + std::to_string(sort.id)).c_str(), own);
  }
  return value.isBool()     ? context_.bool_val(value.truth())
         : value.isMember() ? context_.int_val(value.member().index)
                            : context_.int_val(value.number().str().c_str());
}

z3::expr Logic::fits(const z3::expr& value, const Sort& sort) {
  if (sort.is(Sort::Kind::Enum)) {
    return value >= 0 && value < countOf(model_.enumerations[sort.id].members);
  }
  if (sort.is(Sort::Kind::Range)) {
    return value >= context_.int_val(sort.low) && value <= context_.int_val(sort.high);
  }
  return sort.is(Sort::Kind::Ref) ? any_.isLive(sort.id, value) || value == null(sort.id) : context_.bool_val(true);
}

z3::expr Logic::isStatic(const z3::expr& object, Id owner) {
  z3::expr_vector cases(context_);
  for (const Value& each : model_.valuesOf(Sort::ref(owner))) {
    cases.push_back(object == constant(each, Sort::ref(owner)));
  }
  return z3::mk_or(cases);
}

z3::expr Logic::isWellFormed() {
  z3::expr_vector facts(context_);
  for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
    z3::expr_vector named(context_);
    named.push_back(null(owner));
    facts.push_back(!any_.isLive(owner, null(owner)));
    for (const Value& each : model_.valuesOf(Sort::ref(owner))) {
      named.push_back(constant(each, Sort::ref(owner)));
      facts.push_back(context_.bool_val(isDeleted_[owner]) || any_.isLive(owner, named.back()));
    }
    facts.push_back(z3::distinct(named));
    const z3::expr object = fresh(Sort::ref(owner));
    z3::expr shape =
        fits(any_.location(owner, object), Sort::range(0, std::max(0, countOf(model_.classes[owner].locations) - 1)));
    if (!isMade_[owner]) {
      shape = shape && isStatic(object, owner);
    }
    for (const Id field : model_.classes[owner].fields) {
      shape = shape && fits(any_.field(field, object), model_.fields[field].sort);
    }
    facts.push_back(z3::forall(object, z3::implies(any_.isLive(owner, object), shape)));
  }
  return z3::mk_and(facts);
}

z3::expr Logic::isInitial() {
  z3::expr_vector facts(context_);
  facts.push_back(translate(model_.initially, any_));
  for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
    const z3::expr object = fresh(Sort::ref(owner));
    facts.push_back(z3::forall(object, any_.isLive(owner, object) == isStatic(object, owner)));
  }
  for (Id id = 0; id < countOf(model_.objects); ++id) {
    const Id owner = model_.objects[id].owner;
    const z3::expr object = constant(ObjectRef{id}, Sort::ref(owner));
    facts.push_back(any_.location(owner, object) == model_.objects[id].location);
    for (const Id field : model_.classes[owner].fields) {
      if (const std::optional<Value> value = model_.initialValue({id, field})) {
        facts.push_back(any_.field(field, object) == constant(*value, model_.fields[field].sort));
      }
    }
  }
  return z3::mk_and(facts);
}

/// Quantifiers that follow one another become one, which Z3 instantiates far better.
z3::expr Logic::quantified(const Expr& expr, const World& world, Variables variables) {
  z3::expr_vector bound(context_);
  z3::expr areLive = context_.bool_val(true);
  const Expr* body = &expr;
  for (; body->is(expr.op()); body = &(*body)[0]) {
    bound.push_back(fresh(Sort::ref(body->id())));
    variables.insert_or_assign(body->name(), bound.back());
    areLive = areLive && world.isLive(body->id(), bound.back());
  }
  const z3::expr inner = translate(*body, world, variables);
  return expr.is(Op::Exists) ? z3::exists(bound, areLive && inner) : z3::forall(bound, z3::implies(areLive, inner));
}

z3::expr Logic::applied(const Expr& expr, const World& world, const Variables& variables) {
  Sort objects = expr.sort();
  for (const Expr& operand : expr.operands()) {
    if (operand.sort().is(Sort::Kind::Ref) && operand.sort().id != none) {
      objects = operand.sort();
    }
  }
  z3::expr_vector operands(context_);
  for (const Expr& operand : expr.operands()) {
    operands.push_back(translateAs(objects, operand, world, variables));
  }
  const std::optional<z3::expr> result = expr.is(Op::Divide) ? std::nullopt : smt::applyOperator(expr.op(), operands);
  if (!result) {
    throw Error(code::unsupported, {}, "the checker takes no " + inQuotes(std::string(spelling(expr.op()))));
  }
  return *result;
}

z3::expr Logic::translateAs(const Sort& sort, const Expr& expr, const World& world, const Variables& variables) {
  return expr.sort() == Sort::ref(none) ? null(sort.id) : translate(expr, world, variables);
}

z3::expr Logic::translate(const Expr& expr, const World& world, const Variables& variables) {
  switch (expr.op()) {
  case Op::Constant: {
    const z3::expr value = constant(expr.value(), expr.sort());
    const bool mayBeGone = expr.value().isRef() && isDeleted_[expr.sort().id];
    return mayBeGone ? z3::ite(world.isLive(expr.sort().id, value), value, null(expr.sort().id)) : value;
  }
  case Op::Variable:
    return variables.at(expr.name());
  case Op::Predicate:
    return translate(model_.predicates[expr.id()].body, world);
  case Op::Field: {
    const z3::expr object = translate(expr[0], world, variables);
    return z3::ite(world.isLive(expr[0].sort().id, object), world.field(expr.id(), object),
                   constant(model_.fields[expr.id()].initial, expr.sort()));
  }
  case Op::At: {
    const z3::expr object = translate(expr[0], world, variables);
    return world.isLive(expr[0].sort().id, object) && world.location(expr[0].sort().id, object) == expr.id();
  }
  case Op::Exists:
  case Op::Forall:
    return quantified(expr, world, variables);
  case Op::Count:
    throw Error(code::unsupported, {}, "the checker takes no 'count'");
  default:
    return applied(expr, world, variables);
  }
}

} // namespace lowerc::backends::induction
