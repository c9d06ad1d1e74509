#include "frontends/properties/values.h"

#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

std::optional<Expr> constantOf(const Model& model, const std::string& text, const Sort& sort) {
  if (sort.is(Sort::Kind::Enum)) {
    const std::vector<std::string>& members = model.enumerations[sort.id].members;
    const int index = static_cast<int>(llvm::find(members, text) - members.begin());
    return index < countOf(members) ? std::optional(Expr::constant(EnumMember{sort.id, index})) : std::nullopt;
  }
  if (sort.is(Sort::Kind::Ref)) {
    const Id object = findNamed(model.objects, text);
    if (object != none && model.objects[object].owner == sort.id) {
      return model.objectExpr(object);
    }
    return text == noneWord ? std::optional(Expr::object(none, sort.id)) : std::nullopt;
  }
  if (sort.is(Sort::Kind::Bool)) {
    return text == "true" || text == "false" ? std::optional(Expr::boolean(text == "true")) : std::nullopt;
  }
  if (!sort.isNumeric()) {
    return Expr::string(text);
  }
  const std::optional<Number> number = Number::parse(text);
  return number && Value(*number).fits(sort) ? std::optional(Expr::number(*number)) : std::nullopt;
}

std::string wordFor(const Model& model, const Value& value) {
  if (value.isMember()) {
    return model.enumerations[value.member().enumeration].members[value.member().index];
  }
  if (value.isRef()) {
    return value.object() == none ? noneWord : model.objects[value.object()].name;
  }
  return value.isString() ? value.string() : ExprPrinter(model)(Expr::constant(value));
}

std::vector<std::string> wordsFor(const Model& model, const Sort& sort) {
  if (sort.isNumeric() || sort.isUnbounded()) {
    return {};
  }
  return mapToVector(model.valuesOf(sort), [&](const Value& value) { return wordFor(model, value); });
}

std::vector<Expr> outcomesOf(const Expr& expr) {
  if (!expr.is(Op::IfThenElse)) {
    return expr.isConstant() ? std::vector{expr} : std::vector<Expr>();
  }
  std::vector<Expr> outcomes = outcomesOf(expr[1]);
  const std::vector<Expr> others = outcomesOf(expr[2]);
  if (outcomes.empty() || others.empty()) {
    return {};
  }
  llvm::append_range(outcomes, others);
  return outcomes;
}

Lifetimes::Lifetimes(const Model& model) : effects_(model) {
  const auto isNamed = [](const Value& value) { return value.isRef() && value.object() != none; };
  for (Id id = 0; id < countOf(model.fields); ++id) {
    if (model.fields[id].arbitrary || isNamed(model.fields[id].initial)) {
      holdersOfNames_.insert(id);
    }
  }
  for (const Object& object : model.objects) {
    for (const auto& [field, value] : object.values) {
      if (isNamed(value)) {
        holdersOfNames_.insert(field);
      }
    }
  }
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Rule& rule : model.rules) {
      forEachEffect(rule.effects, [&](const Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && effect.value.sort().is(Sort::Kind::Ref) &&
            mayBeNamed(effect.value, rule) && holdersOfNames_.insert(effect.field).second) {
          hasGrown = true;
        }
      });
    }
  }
}

bool Lifetimes::mayBeNamed(const Expr& reference, const Rule& rule) const {
  const auto makesIt = [&](const Effect& effect) { return effect.creates() && effect.name == reference.name(); };
  switch (reference.op()) {
  case Op::Constant:
    return reference.value().object() != none;
  case Op::Variable:
    return llvm::none_of(rule.effects, makesIt);
  case Op::Field:
    return holdersOfNames_.contains(reference.id());
  case Op::IfThenElse:
    return mayBeNamed(reference[1], rule) || mayBeNamed(reference[2], rule);
  default:
    return true;
  }
}

Expr Lifetimes::isLive(const Expr& object) const {
  const Sort& sort = object.sort();
  if (!sort.is(Sort::Kind::Ref) || (object.isConstant() && object.value().object() == none)) {
    return {};
  }
  if (!effects_.mayVanish(sort.id) && (object.isConstant() || !isMade(sort.id))) {
    return {};
  }
  const Expr each = Expr::variable("live object", sort);
  return Expr::quantifier(Op::Exists, each.name(), sort.id, equal(each, object));
}

} // namespace lowerc::props
