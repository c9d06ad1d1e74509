// The operators and functions of properties. They are XPath's, but exact, and undefined where XPath has NaN or
// infinity.
#include "frontends/common/xpath/functions.h"

#include "frontends/common/trees/texts.h"
#include "frontends/properties/terms.h"
#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace lowerc::props {

using namespace ir;

namespace {

using Operands = std::vector<Expr>;

Expr sumOf(const Expr& left, const Expr& right) {
  return Expr::apply(Op::Add, {left, right});
}

Expr negationOf(const Expr& number) {
  return Expr::apply(Op::Negate, {number});
}

Expr roundedUp(const Expr& number) {
  return number.sort().isWhole() ? number : negationOf(floorOf(negationOf(number)));
}

Expr roundedToNearest(const Expr& number) {
  return number.sort().isWhole() ? number : floorOf(sumOf(number, Expr::number(Number(1) / 2)));
}

Expr magnitudeOf(const Expr& number) {
  return ifThenElse(isNegative(number), negationOf(number), number);
}

/// The position after the last character.
Expr endOfText(const Expr& text) {
  return sumOf(Expr::apply(Op::Length, {text}), Expr::number(1));
}

Expr concatenationOf(const Operands& texts) {
  Expr all = texts.front();
  for (const Expr& text : llvm::drop_begin(texts)) {
    all = Expr::apply(Op::Concat, {all, text});
  }
  return all;
}

Expr substringOf(const Operands& operands) {
  const Expr first = roundedToNearest(operands[1]);
  const Expr end = operands.size() == 3 ? sumOf(first, roundedToNearest(operands[2])) : endOfText(operands[0]);
  return Expr::apply(Op::Substring, {operands[0], first, end});
}

Expr endsWith(const Operands& operands) {
  return xml::endsWith(operands[0], operands[1]);
}

Expr hasMatch(const Operands& operands) {
  if (!operands[1].isConstant()) {
    throw Error(code::unsupported, {}, "the pattern of 'matches' must be a constant string");
  }
  const xml::Pattern pattern = xpath::parseSearchPattern(operands[1].value().string());
  const std::string posix = xml::toPosix(pattern, &xml::Pattern::sure);
  if (posix != xml::toPosix(pattern, &xml::Pattern::possible)) {
    throw Error(code::unsupported, {},
                "not all members of Unicode's categories are known; list the characters, such as [0-9] for \\d");
  }
  return matchesRegex(operands[0], posix);
}

struct Function {
  Signature signature;
  std::function<Expr(const Operands&)> compute;
};

const std::map<std::string, Function>& functionsByName() {
  using Takes = Signature::Takes;
  const auto first = [](const Operands& operands) { return operands.front(); };
  const auto onNumber = [](Expr (*compute)(const Expr&)) {
    return Function{{{Takes::Number}}, [compute](const Operands& operands) { return compute(operands.front()); }};
  };
  const auto onStrings = [](std::size_t count, Op op) {
    return Function{{{Takes::String}, count, count},
                    [op](const Operands& operands) { return Expr::apply(op, operands); }};
  };
  static const std::map<std::string, Function> functions = {
      {"true", {{{Takes::Number}, 0, 0}, [](const Operands& /*operands*/) { return Expr::boolean(true); }}},
      {"false", {{{Takes::Number}, 0, 0}, [](const Operands& /*operands*/) { return Expr::boolean(false); }}},
      {"count", {{{Takes::Path}}}},
      {"sum", {{{Takes::Path}}}},
      {"number", {{{Takes::Number}}, first}},
      {"floor", onNumber(floorOf)},
      {"ceiling", onNumber(roundedUp)},
      {"round", onNumber(roundedToNearest)},
      {"abs", onNumber(magnitudeOf)},
      {"string", {{{Takes::String}}, first}},
      {"concat", {{{Takes::String}, 2, std::numeric_limits<std::size_t>::max()}, concatenationOf}},
      {"string-length", onStrings(1, Op::Length)},
      {"contains", onStrings(2, Op::Contains)},
      {"starts-with", onStrings(2, Op::StartsWith)},
      {"ends-with", {{{Takes::String}, 2, 2}, endsWith}},
      {"substring", {{{Takes::String, Takes::Number}, 2, 3}, substringOf}},
      {"substring-before", onStrings(2, Op::SubstringBefore)},
      {"substring-after", onStrings(2, Op::SubstringAfter)},
      {"normalize-space", onStrings(1, Op::NormalizeSpace)},
      {"translate", onStrings(3, Op::Translate)},
      {"matches", {{{Takes::String}, 2, 2}, hasMatch}}};
  return functions;
}

Expr areAllDefined(const std::vector<Term>& terms) {
  return allOf(mapToVector(terms, &Term::defined));
}

} // namespace

const Signature* signatureOf(const std::string& function) {
  const auto found = functionsByName().find(function);
  return found != functionsByName().end() ? &found->second.signature : nullptr;
}

std::vector<std::string> functionNames() {
  return keysOf(functionsByName());
}

Term stringOf(const Model& model, const Term& term) {
  requireValue(term);
  const Sort& sort = term.value.sort();
  if (sort.is(Sort::Kind::Ref)) {
    throw Error(code::sortMismatch, {}, inQuotes(term.name) + " is a reference, and so no number or string");
  }
  return {sort.is(Sort::Kind::Enum) ? xml::nameOfMember(term.value, model.enumerations[sort.id].members)
                                    : xml::asString(term.value),
          term.defined};
}

Term numberOf(const Model& model, const Term& term) {
  requireValue(term);
  const Sort& sort = term.value.sort();
  if (sort.isNumeric()) {
    return {term.value, term.defined};
  }
  if (sort.is(Sort::Kind::Bool)) {
    return {oneIf(term.value), term.defined};
  }
  if (sort.is(Sort::Kind::Enum) && llvm::none_of(wordsFor(model, sort), isNumeral)) {
    throw Error(code::sortMismatch, {}, inQuotes(term.name) + " is of an enumeration, and so no number");
  }
  const Expr text = stringOf(model, term).value;
  return {Expr::apply(Op::ToNumber, {text}), term.defined && Expr::apply(Op::IsNumber, {text})};
}

Term applyOperator(const std::string& sign, const std::vector<Term>& operands) {
  static const std::map<std::string, Op> operators = {
      {"+", Op::Add}, {"-", Op::Subtract}, {"*", Op::Multiply}, {"div", Op::Divide}, {"mod", Op::Modulo}};
  const Op op = operands.size() == 1 ? Op::Negate : operators.at(sign);
  Term result{Expr::apply(op, mapToVector(operands, &Term::value)), areAllDefined(operands)};
  if (op == Op::Divide || op == Op::Modulo) {
    result.defined = result.defined && !equal(operands[1].value, Expr::number(0));
  }
  return result;
}

Term callFunction(const std::string& function, const std::vector<Term>& operands) {
  return {functionsByName().at(function).compute(mapToVector(operands, &Term::value)), areAllDefined(operands)};
}

} // namespace lowerc::props
