#include "frontends/conversation/automaton/scalars.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

bool isLiteral(const Scalar& scalar) {
  return scalar.domain == xml::Domain::Text && scalar.value.isConstant() && scalar.value.value().isString() &&
         !scalar.isNode;
}

/// A literal that is compared with a date, or with a node of the type boolean, is read as one.
Scalar adaptedTo(const Scalar& scalar, const Scalar& other) {
  const bool isTyped = xml::isMoment(other.domain) || (other.domain == xml::Domain::Truth && other.isNode);
  if (isTyped && isLiteral(scalar)) {
    const std::string& text = scalar.value.value().string();
    if (const std::optional<Value> value = xml::parseValue(other.domain, text)) {
      return {Expr::constant(*value), other.domain, {}, true};
    }
    if (xml::isMoment(other.domain) && !text.empty()) {
      throw Error(code::sortMismatch, {},
                  inQuotes(text) + " is compared with a date or time; write it like " +
                      inQuotes(xml::spellValue(other.domain, Number(0))));
    }
  }
  return scalar;
}

Expr rounded(const Expr& number) {
  return number.sort().isWhole()
             ? number
             : Expr::apply(Op::Floor, {Expr::apply(Op::Add, {number, Expr::number(Number(1) / 2)})});
}

} // namespace

Expr Scalars::byCases(const Scalar& scalar, const std::function<Expr(const Expr&)>& use) const {
  const Sort& sort = scalar.value.sort();
  Expr known;
  if (sort.is(Sort::Kind::Enum)) {
    const std::vector<std::string>& members = model_.enumerations[sort.id].members;
    std::vector<Expr> ways;
    known = use(Expr::string(members.back()));
    for (int index = countOf(members) - 1; index >= 0; --index) {
      const Expr isIt = equal(scalar.value, Expr::constant(EnumMember{sort.id, index}));
      const Expr result = use(Expr::string(members[index]));
      if (result.sort().is(Sort::Kind::Bool)) {
        ways.push_back(isIt && result);
      } else {
        known = ifThenElse(isIt, result, known);
      }
    }
    known = ways.empty() ? known : anyOf(ways);
  } else if (scalar.domain == xml::Domain::Truth) {
    known = ifThenElse(scalar.value, use(Expr::string("true")), use(Expr::string("false")));
  } else if (xml::isMoment(scalar.domain)) {
    throw Error(code::unsupported, {},
                "a date or time can be compared with another or with a literal, but is no string");
  } else {
    known = use(scalar.isNumber() ? Expr::apply(Op::ToString, {scalar.value}) : scalar.value);
  }
  return ifThenElse(scalar.isKnown, known, use(Expr::string(scalar.isNode ? "" : "NaN")));
}

Expr Scalars::text(const Scalar& scalar) const {
  return byCases(scalar, [](const Expr& each) { return each; });
}

Scalar Scalars::number(const Scalar& scalar) const {
  if (xml::isMoment(scalar.domain)) {
    throw Error(code::unsupported, {},
                "a date or time can be compared with another or with a literal, but is no number");
  }
  if (scalar.domain == xml::Domain::Truth) {
    return Scalar::number(ifThenElse(scalar.value, Expr::number(1), Expr::number(0)), scalar.isKnown);
  }
  if (scalar.isNumber()) {
    return Scalar::number(scalar.value, scalar.isKnown);
  }
  return Scalar::number(byCases(scalar, [](const Expr& each) { return Expr::apply(Op::ToNumber, {each}); }),
                        byCases(scalar, [](const Expr& each) { return Expr::apply(Op::IsNumber, {each}); }));
}

Expr Scalars::truth(const Scalar& scalar) const {
  if (scalar.domain == xml::Domain::Text) {
    return byCases(scalar, [](const Expr& each) { return !equal(each, Expr::string("")); });
  }
  return scalar.isKnown && (scalar.isNumber() ? !equal(scalar.value, Expr::number(0)) : scalar.value);
}

Expr Scalars::areEqual(const Scalar& left, const Scalar& right) const {
  const auto isBoolean = [](const Scalar& each) { return each.domain == xml::Domain::Truth && !each.isNode; };
  const auto isEmpty = [](const Scalar& each) { return isLiteral(each) && each.value.value().string().empty(); };
  const Expr bothKnown = left.isKnown && right.isKnown;
  if (left.domain == right.domain && left.domain != xml::Domain::Text) {
    return bothKnown && equal(left.value, right.value);
  }
  if (isBoolean(left) || isBoolean(right)) {
    return equal(truth(left), truth(right));
  }
  if (!left.isNumber() && !right.isNumber()) {
    if (left.value.sort() == right.value.sort() && bothKnown.isTrue()) {
      return equal(left.value, right.value);
    }
    return byCases(
        left, [&](const Expr& one) { return byCases(right, [&](const Expr& other) { return equal(one, other); }); });
  }
  if ((isEmpty(left) && right.isNode) || (isEmpty(right) && left.isNode)) {
    return !bothKnown;
  }
  const Scalar one = number(left);
  const Scalar other = number(right);
  return one.isKnown && other.isKnown && equal(one.value, other.value);
}

Expr Scalars::compare(Op op, const Scalar& left, const Scalar& right) const {
  Scalar one = adaptedTo(left, right);
  Scalar other = adaptedTo(right, left);
  if (isEquality(op)) {
    return op == Op::Equal ? areEqual(one, other) : !areEqual(one, other);
  }
  for (const Scalar* side : {&one, &other}) {
    if (isLiteral(*side) && number(*side).isKnown.isFalse()) {
      throw Error(code::sortMismatch, {},
                  "only numbers, dates and times have an order, and " + inQuotes(side->value.value().string()) +
                      " is not compared with a date or time");
    }
  }
  if (!xml::isMoment(one.domain) || one.domain != other.domain) {
    one = number(one);
    other = number(other);
  }
  return one.isKnown && other.isKnown && Expr::apply(op, {one.value, other.value});
}

Scalar Scalars::calculate(const std::string& name, const std::vector<Scalar>& operands) const {
  static const std::map<std::string, Op> operators = {
      {"+", Op::Add}, {"-", Op::Subtract}, {"*", Op::Multiply}, {"div", Op::Divide}, {"mod", Op::Modulo}};
  if (!operators.contains(name)) {
    throw Error(code::unsupported, {}, inQuotes(name) + " is not an operator of XPath 1.0");
  }
  const Op op = operands.size() == 1 ? Op::Negate : operators.at(name);
  std::vector<Expr> values;
  Expr isKnown;
  for (const Scalar& operand : operands) {
    const Scalar converted = number(operand);
    values.push_back(converted.value);
    isKnown = isKnown && converted.isKnown;
  }
  if (op == Op::Divide || op == Op::Modulo) {
    isKnown = isKnown && !equal(values.back(), Expr::number(0));
  }
  return Scalar::number(Expr::apply(op, values), isKnown);
}

Scalar Scalars::substring(const std::vector<Scalar>& arguments) const {
  const Expr whole = text(arguments[0]);
  const Scalar first = number(arguments[1]);
  const Scalar count = number(arguments.back());
  const Expr end = arguments.size() == 3 ? Expr::apply(Op::Add, {rounded(first.value), rounded(count.value)})
                                         : Expr::apply(Op::Add, {Expr::apply(Op::Length, {whole}), Expr::number(1)});
  return {ifThenElse(first.isKnown && count.isKnown, Expr::apply(Op::Substring, {whole, rounded(first.value), end}),
                     Expr::string(""))};
}

std::optional<Scalar> Scalars::callOnNumber(const std::string& name, const Scalar& argument) const {
  static const std::set<std::string> names = {"number", "floor", "ceiling", "round"};
  if (!names.contains(name)) {
    return std::nullopt;
  }
  Scalar result = number(argument);
  if (name == "number" || result.value.sort().isWhole()) {
    return result;
  }
  if (name == "ceiling") {
    result.value = Expr::apply(Op::Negate, {Expr::apply(Op::Floor, {Expr::apply(Op::Negate, {result.value})})});
  } else {
    result.value = name == "round" ? rounded(result.value) : Expr::apply(Op::Floor, {result.value});
  }
  return result;
}

Scalar Scalars::call(const std::string& name, const std::vector<Scalar>& arguments) const {
  static const std::map<std::string, std::pair<Op, std::size_t>> onStrings = {
      {"contains", {Op::Contains, 2}},
      {"starts-with", {Op::StartsWith, 2}},
      {"substring-before", {Op::SubstringBefore, 2}},
      {"substring-after", {Op::SubstringAfter, 2}},
      {"string-length", {Op::Length, 1}},
      {"normalize-space", {Op::NormalizeSpace, 1}},
      {"translate", {Op::Translate, 3}}};
  const std::size_t count = arguments.size();
  if ((name == "true" || name == "false") && count == 0) {
    return Scalar::truth(Expr::boolean(name == "true"));
  }
  if (name == "substring" && (count == 2 || count == 3)) {
    return substring(arguments);
  }
  if ((name == "concat" && count >= 2) || (name == "string" && count == 1)) {
    Expr joined = text(arguments.front());
    for (const Scalar& each : llvm::drop_begin(arguments)) {
      joined = Expr::apply(Op::Concat, {joined, text(each)});
    }
    return {joined};
  }
  if (const std::optional<Scalar> result = count == 1 ? callOnNumber(name, arguments.front()) : std::nullopt) {
    return *result;
  }
  if (!onStrings.contains(name) || onStrings.at(name).second != count) {
    throw Error(code::unsupported, {},
                "the function " + inQuotes(name) + " with " + std::to_string(count) + " arguments is not supported");
  }
  std::vector<Expr> texts;
  llvm::for_each(arguments, [&](const Scalar& each) { texts.push_back(text(each)); });
  const Expr result = byCases(arguments.front(), [&](const Expr& first) {
    texts.front() = first;
    return Expr::apply(onStrings.at(name).first, texts);
  });
  return result.sort().is(Sort::Kind::Bool) ? Scalar::truth(result)
         : result.sort().isNumeric()        ? Scalar::number(result)
                                            : Scalar{result};
}

} // namespace lowerc::conversation
