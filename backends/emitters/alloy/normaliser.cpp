#include "backends/emitters/alloy/normaliser.h"

#include "backends/emitters/common/limitations.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

/// A whole number against a fraction, as a comparison of whole numbers.
Expr withoutFraction(const Expr& comparison) {
  if (isEquality(comparison.op())) {
    return Expr::boolean(comparison.is(Op::NotEqual));
  }
  const bool isBelow = comparison.is(Op::Less) || comparison.is(Op::LessEqual);
  const Expr floor = Expr::number(comparison[1].value().number().floor());
  return Expr::apply(isBelow ? Op::LessEqual : Op::Greater, {comparison[0], floor});
}

} // namespace

void refuse(const std::string& feature) {
  throw Error(code::unsupported, {}, "the Alloy encoding has no form for " + feature);
}

Expr Normaliser::declare(const std::string& name, const Sort& sort) {
  if (sort.is(Sort::Kind::Ref)) {
    requireHistory(sort.id);
  }
  return declared_[name] = Expr::variable(name, sort, machine_.variableCount++);
}

Expr Normaliser::fold(const Expr& expr) {
  if (expr.is(Op::Variable)) {
    return llvm::is_contained(quantified_, expr.name()) ? Expr::variable(expr.name(), expr.sort())
                                                        : declared_.at(expr.name());
  }
  if (isQuantifier(expr.op())) {
    requireHistory(expr.id());
    quantified_.push_back(expr.name());
    const Expr body = fold(expr[0]);
    quantified_.pop_back();
    return Expr::quantifier(expr.op(), expr.name(), expr.id(), body);
  }
  Expr folded = unrounded(expr.mapOperands([&](const Expr& operand) { return fold(operand); }));
  if ((folded.is(Op::Field) || folded.is(Op::At)) && folded[0].isConstant()) {
    return readOfConstant(folded);
  }
  if (isComparison(folded.op()) && folded[0].sort().isWhole() && folded[1].isConstant() &&
      !folded[1].sort().isWhole()) {
    return withoutFraction(folded);
  }
  return folded;
}

Expr Normaliser::readOfConstant(const Expr& read) const {
  const Id object = read[0].value().object();
  if (read.is(Op::At)) {
    return object == none ? Expr::boolean(false) : read;
  }
  const Field& field = machine_.model.fields[read.id()];
  if (object == none) {
    return Expr::constant(field.initial, field.sort);
  }
  const Cell cell{object, read.id()};
  const std::optional<Value> initial = machine_.model.initialValue(cell);
  return initial && !machine_.cells.contains(cell) ? Expr::constant(*initial, field.sort) : read;
}

void Normaliser::requireHistory(Id owner) const {
  if (!llvm::is_contained(machine_.histories, owner)) {
    refuse("a variable over the static objects of " + inQuotes(machine_.model.classes[owner].name));
  }
}

} // namespace lowerc::backends::alloy
