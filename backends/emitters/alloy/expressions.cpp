#include "backends/emitters/alloy/expressions.h"

#include "backends/emitters/alloy/string_kinds.h"
#include "backends/emitters/common/infix.h"
#include "ir/core/ranges.h"
#include "ir/regex/conditions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

Expressions Expressions::in(const std::string& state) const {
  Expressions other = *this;
  other.state_ = state;
  return other;
}

std::string Expressions::formula(const Expr& condition) const {
  if (const std::optional<Expr> subject = subjectOfTests(condition)) {
    const Id family = data_.familyOf(*subject);
    const std::vector<Expr>& tests = data_.families()[family].tests;
    return term(*subject) + " in " +
           names_.test(family, llvm::find(tests, testOn(condition, placeholder(Sort::string()))) - tests.begin());
  }
  if (const GuessUse* use = data_.guessFor(condition)) {
    return guessed(*use);
  }
  if (isComparison(condition.op())) {
    return comparison(condition);
  }
  switch (condition.op()) {
  case Op::Constant:
    return condition.isTrue() ? "no none" : "some none";
  case Op::Variable:
  case Op::Field:
    return term(condition) + " = True";
  case Op::At: {
    const Id object = condition[0].value().object();
    return state_ + "." + names_.cell({object, none}) + " = " + names_.location(object, condition.id());
  }
  case Op::Exists:
    return "some " + (condition[0].isTrue() ? history(condition.id()) : binder(condition));
  case Op::Forall:
    return "all " + binder(condition);
  default:
    return connective(condition);
  }
}

std::string Expressions::operand(const Expr& condition) const {
  const bool isPlain = subjectOfTests(condition) || condition.operands().empty() || condition.is(Op::At) ||
                       condition.is(Op::Field) ||
                       (isComparison(condition.op()) && !condition[0].sort().is(Sort::Kind::Bool));
  return bracketedIf(!isPlain, formula(condition));
}

std::string Expressions::connective(const Expr& condition) const {
  switch (condition.op()) {
  case Op::Not:
    return condition[0].is(Op::Exists) && !condition[0][0].isTrue() ? "no " + binder(condition[0])
                                                                    : "not " + operand(condition[0]);
  case Op::Implies:
    return operand(condition[0]) + " implies " + operand(condition[1]);
  case Op::IfThenElse:
    return operand(condition[0]) + " implies " + operand(condition[1]) + " else " + operand(condition[2]);
  default:
    return infix(groupTests(condition), condition.is(Op::And) ? " and " : " or ",
                 [&](const Expr& group) { return operand(group); });
  }
}

std::string Expressions::comparison(const Expr& condition) const {
  if (condition[0].sort().is(Sort::Kind::Bool)) {
    const std::string same = operand(condition[0]) + " iff " + operand(condition[1]);
    return condition.is(Op::Equal) ? same : "not (" + same + ")";
  }
  const Id family = isData(condition[0].sort()) ? data_.familyOf(condition) : none;
  return term(condition[0], family) + " " + std::string(spelling(condition.op())) + " " + term(condition[1], family);
}

std::string Expressions::guessed(const GuessUse& use) const {
  std::vector<std::string> columns;
  for (const auto& [subject, family] : llvm::zip(use.subjects, data_.guesses()[use.guess].families)) {
    columns.push_back(term(subject, family));
  }
  return join(columns, " -> ") + (use.isNegated ? " not in" : " in") + " Guess." + names_.guess(use.guess);
}

std::string Expressions::binder(const Expr& quantifier) const {
  return names_.variable(quantifier.name()) + ": " + history(quantifier.id()) + " | " + formula(quantifier[0]);
}

std::string Expressions::term(const Expr& value, Id family) const {
  if (value.isConstant()) {
    return domains_.constant(value.value(), family);
  }
  if (value.is(Op::Variable)) {
    return bound_.contains(value.id()) ? bound_.at(value.id()) : names_.variable(value.name());
  }
  if (value.is(Op::Field)) {
    return read(value);
  }
  if (value.sort().is(Sort::Kind::Bool)) {
    return "(" + operand(value) + " implies True else False)";
  }
  if (value.is(Op::IfThenElse)) {
    return "(" + operand(value[0]) + " implies " + term(value[1], family) + " else " + term(value[2], family) + ")";
  }
  if (value.is(Op::Count)) {
    return value[0].isTrue() ? "(#" + history(value.id()) + ")" : "(#{" + binder(value) + "})";
  }
  return arithmetic(value);
}

std::string Expressions::read(const Expr& field) const {
  const Expr& object = field[0];
  if (object.isConstant()) {
    return state_ + "." + names_.cell({object.value().object(), field.id()});
  }
  std::string direct = term(object) + "." + names_.field(field.id());
  const bool isQuantified = object.is(Op::Variable) && object.id() == none;
  if (isQuantified) {
    return direct;
  }
  const Field& declared = model_.fields[field.id()];
  return "(" + term(object) + " in " + history(declared.owner) + " implies " + direct + " else " +
         domains_.constant(declared.initial, data_.familyOfField(field.id())) + ")";
}

std::string Expressions::arithmetic(const Expr& value) const {
  const std::vector<std::string> operands =
      mapToVector(value.operands(), [&](const Expr& each) { return term(each, data_.familyOf(each)); });
  const std::string arguments = "[" + join(operands, ", ") + "]";
  switch (value.op()) {
  case Op::Negate:
    return "negate" + arguments;
  case Op::Add:
    return "plus" + arguments;
  case Op::Subtract:
    return "minus" + arguments;
  case Op::Multiply:
    return "mul" + arguments;
  default:
    return "(" + operands[1] + " = 0 implies 0 else rem" + arguments + ")";
  }
}

} // namespace lowerc::backends::alloy
