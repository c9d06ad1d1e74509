#include "frontends/properties/terms.h"

#include "frontends/common/trees/texts.h"
#include "frontends/properties/paths.h"
#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::props {

using namespace ir;

namespace {

bool hasNamedValues(const Sort& sort) {
  return sort.is(Sort::Kind::Enum) || sort.is(Sort::Kind::Ref);
}

/// `constant` in the sort of the value that it is compared with, where its spelling allows.
Expr adapted(const Model& model, const Expr& constant, const Sort& sort) {
  if (!constant.value().isString() && !constant.value().isBool()) {
    return constant;
  }
  const std::string spelling = wordFor(model, constant.value());
  const std::optional<Expr> value = constantOf(model, spelling, sort.isNumeric() ? Sort::decimal() : sort);
  if (!value && hasNamedValues(sort)) {
    throw Error(code::unknownName, {}, unknownNameMessage("value", spelling, wordsFor(model, sort)));
  }
  return value.value_or(constant);
}

/// A parameter that is equated with what no event has would leave its property nothing to say.
void requireInRange(const Model& model, const Term& term, const Expr& constant) {
  const Value& value = constant.value();
  const Sort& sort = term.value.sort();
  if (sort.is(Sort::Kind::Range) && value.isNumber() && !value.fits(sort)) {
    throw Error(code::sortMismatch, {},
                inQuotes(term.name) + " is a whole number from " + std::to_string(sort.low) + " to " +
                    std::to_string(sort.high) + ", so it cannot be " + wordFor(model, value));
  }
}

/// That the string spells the truth value as an `xsd:boolean`.
Expr spellsTruth(const Expr& text, const Expr& truth) {
  const Expr spellsFalse = matchesRegex(text, "[ \t\r\n]*(false|0)[ \t\r\n]*");
  return ifThenElse(truth, xml::spellsTrue(text), spellsFalse);
}

/// Nothing unless a truth value meets a string that is data. Parameters and constants have just one spelling.
std::optional<Expr> sameTruth(const Expr& left, const Expr& right) {
  const auto isSpelled = [](const Expr& text, const Expr& truth) {
    return truth.sort().is(Sort::Kind::Bool) && text.sort().is(Sort::Kind::String) && !text.isConstant() &&
           !text.is(Op::Variable);
  };
  if (isSpelled(left, right)) {
    return spellsTruth(left, right);
  }
  return isSpelled(right, left) ? std::optional(spellsTruth(right, left)) : std::nullopt;
}

} // namespace

void requireValue(const Term& term) {
  if (!term.presenceOf.empty()) {
    throw Error(code::sortMismatch, {},
                inQuotes(term.presenceOf) + " has no value of its own to compare; name a part or element of it");
  }
}

Terms::Terms(const Model& model) : model_(model), lifetimes_(model) {
  std::vector<int> counts(model.classes.size());
  for (const Object& object : model.objects) {
    ++counts[object.owner];
  }
  for (Id id = 0; id < countOf(model.objects); ++id) {
    const Object& object = model.objects[id];
    for (const Id field : model.classes[object.owner].fields) {
      // A field's own name would not say which of several objects is meant.
      const bool isAlone = counts[object.owner] == 1;
      const Field& own = model.fields[field];
      cells_.emplace(isAlone ? model.sourceName(object.name, field) : object.name + "." + own.name, Cell{id, field});
      if (!own.presenceOf.empty()) {
        presenceBits_.emplace(isAlone ? model.sourceNameOfDatum(object.name, field)
                                      : object.name + "." + own.presenceOf,
                              Cell{id, field});
      }
    }
  }
}

Term Terms::termOf(const Cell& cell, const std::string& name) const {
  return {.value = model_.read(cell),
          .defined = lifetimes_.isLive(model_.objectExpr(cell.object)) && model_.fields[cell.field].definedWhen,
          .name = name,
          .presenceOf = model_.sourceNameOfDatum(model_.objects[cell.object].name, cell.field)};
}

Expr Terms::isPresent(const Term& term) const {
  const Sort& sort = term.value.sort();
  if (!sort.is(Sort::Kind::Ref)) {
    return term.defined;
  }
  // A parameter goes on standing for an object before it is made and after it is deleted.
  const Expr isLive = term.value.is(Op::Variable) ? lifetimes_.isLive(term.value) : Expr();
  return term.defined && (isLive.isTrue() ? !equal(term.value, Expr::object(none, sort.id)) : isLive);
}

std::optional<Term> Terms::fieldOf(const Term& object, const std::string& name) const {
  const Sort& sort = object.value.sort();
  if (!sort.is(Sort::Kind::Ref) || sort.id == none) {
    return std::nullopt;
  }
  for (const Id id : model_.classes[sort.id].fields) {
    const Field& field = model_.fields[id];
    if (field.name == name) {
      return Term{.value = Expr::field(object.value, id, field.sort),
                  .defined = isPresent(object) && field.definedWhen,
                  .name = object.name + "." + name,
                  .presenceOf = field.presenceOf.empty() ? "" : object.name + "." + field.presenceOf};
    }
  }
  return std::nullopt;
}

std::optional<Term> Terms::rootNamed(const std::string& name, const std::vector<Term>& parameters) const {
  if (const Id parameter = findNamed(parameters, name); parameter != none) {
    return parameters[parameter];
  }
  const auto found = cells_.find(name);
  return found != cells_.end() ? std::optional(termOf(found->second, name)) : std::nullopt;
}

std::optional<Term> Terms::presenceOf(const std::string& name) const {
  const auto found = presenceBits_.find(name);
  if (found == presenceBits_.end()) {
    return std::nullopt;
  }
  return Term{.defined = model_.read(found->second), .name = name + "?", .presenceOf = name};
}

std::optional<Term> Terms::find(const std::string& name, const std::vector<Term>& parameters) const {
  if (std::optional<Term> found = findExactly(name, parameters)) {
    return found;
  }
  return findExactly(datumName(name), parameters);
}

std::optional<Term> Terms::findExactly(const std::string& name, const std::vector<Term>& parameters) const {
  if (std::optional<Term> whole = rootNamed(name, parameters)) {
    return whole;
  }
  if (std::optional<Term> presence = presenceOf(name)) {
    return presence;
  }
  llvm::SmallVector<llvm::StringRef> steps;
  llvm::StringRef(name).split(steps, '.');
  const std::string first = steps.front().str();
  std::optional<Term> term = rootNamed(first, parameters);
  if (const Id object = findNamed(model_.objects, first); !term && object != none && steps.size() > 1) {
    term = Term{model_.objectExpr(object), lifetimes_.isLive(model_.objectExpr(object)), first};
  }
  for (std::size_t step = 1; term && step < steps.size(); ++step) {
    term = fieldOf(*term, steps[step].str());
  }
  return term;
}

std::optional<Term> Terms::deletableObject(const std::string& name) const {
  const Id object = findNamed(model_.objects, name);
  const Expr isLive = object != none ? lifetimes_.isLive(model_.objectExpr(object)) : Expr();
  return isLive.isTrue() ? std::nullopt : std::optional(Term{model_.objectExpr(object), isLive, name});
}

std::string Terms::unknownName(const std::string& name, const std::vector<Term>& parameters,
                               std::vector<std::string> known) const {
  llvm::append_range(known, namesOf(parameters));
  llvm::append_range(known, namesOf(model_.predicates));
  for (const auto& [each, cell] : cells_) {
    known.push_back(pathWithin(each) == name ? each : pathWithin(each));
  }
  const std::optional<Term> holder = find(name.substr(0, name.rfind('.')), parameters);
  if (holder && holder->value.sort().is(Sort::Kind::Ref) && holder->value.sort().id != none) {
    for (const Id field : model_.classes[holder->value.sort().id].fields) {
      known.push_back(holder->name + "." + model_.fields[field].name);
    }
  }
  return unknownNameMessage("name", name, known) + hintAtOperator(name, parameters);
}

/// `-` and `/` can be part of a name, so `a-1` and `a/2` compute nothing.
std::string Terms::hintAtOperator(const std::string& name, const std::vector<Term>& parameters) const {
  const auto isNumber = [&](const std::string& text) {
    const std::optional<Term> term = find(text, parameters);
    return term ? term->value.sort().isNumeric() : isNumeral(text);
  };
  const std::size_t sign = name.find_last_of("-/");
  if (sign == std::string::npos || !isNumber(name.substr(sign + 1))) {
    return "";
  }
  return name[sign] == '-' ? " (to subtract, put blanks around '-')" : " (to divide, write 'div')";
}

std::optional<Expr> Terms::compareWithWord(Op op, const Term& term, const std::string& word) const {
  const Sort& sort = term.value.sort();
  const std::optional<Expr> value = hasNamedValues(sort) ? constantOf(model_, word, sort) : std::nullopt;
  if (value && value->value() != Value(ObjectRef{})) {
    return compare(op, term, {*value});
  }
  if (word != noneWord) {
    return std::nullopt;
  }
  if (!isEquality(op) || isPresent(term).isTrue()) {
    throw Error(code::sortMismatch, {},
                isEquality(op) ? "this is always there, so it is never 'none'" : "'none' takes only = and !=");
  }
  return op == Op::Equal ? !isPresent(term) : isPresent(term);
}

/// By identity, so also once the object has been deleted.
Expr Terms::isValue(const Term& parameter, const Expr& constant) const {
  if (!parameter.meaningsOf) {
    return equal(parameter.value, constant);
  }
  return anyOf(mapToVector(parameter.meaningsOf(wordFor(model_, constant.value())), [&](const std::string& word) {
    return equal(parameter.value, constant.value().isString() ? Expr::string(word) : constant);
  }));
}

Expr Terms::compare(Op op, const Term& left, const Term& right) const {
  requireValue(left);
  requireValue(right);
  const Expr areThere = left.defined && right.defined;
  if (const std::optional<Expr> same = isEquality(op) ? sameTruth(left.value, right.value) : std::nullopt) {
    return areThere && (op == Op::Equal ? *same : !*same);
  }
  std::vector<Expr> values = {left.value, right.value};
  Expr areLive;
  for (const std::size_t side : {0, 1}) {
    if (!values[side].isConstant()) {
      continue;
    }
    values[side] = adapted(model_, values[side], values[1 - side].sort());
    const Term& other = side == 0 ? right : left;
    if (isEquality(op) && other.value.is(Op::Variable) && other.value.sort().comparableWith(values[side].sort())) {
      requireInRange(model_, other, values[side]);
      const Expr same = isValue(other, values[side]);
      return areThere && (op == Op::Equal ? same : !same);
    }
    // The name of a deleted object is null, and must not pass for equal to a reference that is.
    areLive = areLive && lifetimes_.isLive(values[side]);
  }
  Expr spellsNumber;
  const bool numeric = !isEquality(op) || values[0].sort().isNumeric() || values[1].sort().isNumeric();
  for (Expr& value : values) {
    if (numeric && value.sort().is(Sort::Kind::String) && (!value.isConstant() || isNumeral(value.value().string()))) {
      spellsNumber = spellsNumber && Expr::apply(Op::IsNumber, {value});
      value = Expr::apply(Op::ToNumber, {value});
    }
  }
  const Expr holds = spellsNumber && Expr::apply(op == Op::NotEqual ? Op::Equal : op, values);
  return areThere && (op == Op::NotEqual ? !(holds && areLive) : holds && areLive);
}

} // namespace lowerc::props
