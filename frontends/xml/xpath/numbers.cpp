#include "frontends/xml/xpath/numbers.h"

#include "frontends/xml/trees/texts.h"
#include "frontends/xml/xsd/facets.h"
#include "ir/doubles.h"

#include <cmath>

namespace lowerc::xpath {

using namespace ir;
using Precision = Atom::Precision;

namespace {

bool isSmall(double size) {
  return size <= static_cast<double>(largestExactInteger);
}

Expr isZero(const Atom& number) {
  return equal(number.value, Expr::number(0));
}

Expr isNegative(const Atom& number) {
  return Expr::apply(Op::Less, {number.value, Expr::number(0)});
}

Expr isNegativeZero(const Atom& number) {
  return number.hasMinusSign && isZero(number);
}

Expr hasMinusSign(const Atom& number) {
  return isNegative(number) || isNegativeZero(number);
}

Expr signOfProduct(const Expr& isLeftNegative, const Expr& isRightNegative) {
  return ifThenElse(equal(isLeftNegative, isRightNegative), Expr::number(1), Expr::number(-1));
}

/// The value of an infinity is its sign. To take the cases apart keeps a long sum from doubling with each term.
Expr valueIf(const Atom& number, bool isInfinite) {
  const bool hasCases = number.value.is(Op::IfThenElse) && number.value[0] == number.isInfinite;
  return hasCases ? number.value[isInfinite ? 1 : 2] : number.value;
}

Atom finite(Atom number) {
  number.value = valueIf(number, false);
  return number;
}

Expr floorOf(const Expr& value) {
  return value.sort().isWhole() ? value : Expr::apply(Op::Floor, {value});
}

Expr minus(const Expr& value) {
  return value.is(Op::Negate) ? value[0] : Expr::apply(Op::Negate, {value});
}

/// What a comparison sees. Beside a long constant, even the nearest double could not stand in for a number.
Expr asCompared(const Atom& number, const Atom& other) {
  const bool isDouble = std::max(number.precision, other.precision) == Precision::Double;
  const bool needsRounding =
      number.mayRound || (other.mayRound && !isSmall(number.size) && !isInDoubles(number.value.op()));
  return isDouble && needsRounding ? Expr::apply(Op::ToDouble, {number.value}) : number.value;
}

double sizeOfResult(Op op, const Atom& left, const Atom& right) {
  double size = Atom::anySize;
  if (op == Op::DoubleAdd) {
    size = left.size + right.size;
  } else if (op == Op::DoubleMultiply && isSmall(left.size) && isSmall(right.size)) {
    size = left.size * right.size;
  } else if (op == Op::DoubleModulo && isSmall(left.size) && isSmall(right.size)) {
    size = right.size;
  }
  return size < static_cast<double>(largestExactInteger) ? size : Atom::anySize;
}

/// The result where both operands are finite, and a divisor is not zero.
Atom finiteResult(Op op, const Atom& left, const Atom& right, const Context& context) {
  Atom result = Atom::number({}, left.isKnown && right.isKnown);
  result.precision = std::max(left.precision, right.precision);
  result.size = sizeOfResult(op, left, right);
  const bool isExact =
      result.precision == Precision::Exact || (result.precision == Precision::OfLiteral && context.isXPath2);
  if (!isExact && !isSmall(result.size)) {
    result.value = Expr::apply(op, {left.value, right.value});
  } else if (op == Op::DoubleAdd && right.value.is(Op::Negate)) {
    result.value = Expr::apply(Op::Subtract, {left.value, right.value[0]});
  } else if (op == Op::DoubleAdd && right.value.isConstant() && right.value.value().number() < 0) {
    result.value = Expr::apply(Op::Subtract, {left.value, minus(right.value)});
  } else {
    result.value = Expr::apply(withoutRounding(op).value_or(op), {left.value, right.value});
  }
  return result;
}

Atom added(const Atom& left, const Atom& right, const Context& context) {
  Atom sum = finiteResult(Op::DoubleAdd, finite(left), finite(right), context);
  sum.isInfinite = left.isInfinite || right.isInfinite;
  if (!sum.isInfinite.isFalse()) {
    const Expr leftSign = valueIf(left, true);
    const Expr rightSign = valueIf(right, true);
    sum.isKnown = sum.isKnown && !(left.isInfinite && right.isInfinite && !equal(leftSign, rightSign));
    sum.value = ifThenElse(sum.isInfinite, ifThenElse(right.isInfinite, rightSign, leftSign), sum.value);
  }
  sum.hasMinusSign = isNegativeZero(left) && isNegativeZero(right);
  return sum;
}

Atom multiplied(const Atom& left, const Atom& right, const Context& context) {
  Atom product = finiteResult(Op::DoubleMultiply, finite(left), finite(right), context);
  product.isInfinite = left.isInfinite || right.isInfinite;
  product.isKnown = product.isKnown && !(product.isInfinite && (isZero(left) || isZero(right)));
  product.value = ifThenElse(product.isInfinite, signOfProduct(isNegative(left), isNegative(right)), product.value);
  product.hasMinusSign = !equal(hasMinusSign(left), hasMinusSign(right));
  return product;
}

Atom divided(const Atom& left, const Atom& right, const Context& context) {
  Atom quotient = finiteResult(Op::DoubleDivide, finite(left), finite(right), context);
  quotient.isInfinite = left.isInfinite || isZero(right);
  quotient.isKnown = quotient.isKnown && !(left.isInfinite && right.isInfinite) && !(isZero(left) && isZero(right));
  quotient.value = ifThenElse(quotient.isInfinite, signOfProduct(isNegative(left), hasMinusSign(right)),
                              ifThenElse(right.isInfinite, Expr::number(0), quotient.value));
  quotient.hasMinusSign = !equal(hasMinusSign(left), hasMinusSign(right));
  return quotient;
}

Atom remainderOf(const Atom& left, const Atom& right, const Context& context) {
  Atom remainder = finiteResult(Op::DoubleModulo, finite(left), finite(right), context);
  remainder.isKnown = remainder.isKnown && !left.isInfinite && !isZero(right);
  remainder.value = ifThenElse(right.isInfinite, valueIf(left, false), remainder.value);
  remainder.hasMinusSign = hasMinusSign(left);
  return remainder;
}

Atom applyOperator(const std::string& name, const Atom& left, const Atom& right, const Context& context) {
  if (name == "+" || name == "-") {
    return added(left, name == "+" ? right : negated(right), context);
  }
  if (name == "*" || name == "mod") {
    return name == "*" ? multiplied(left, right, context) : remainderOf(left, right, context);
  }
  Atom quotient = divided(left, right, context);
  if (name == "idiv") {
    const Atom down = rounded("floor", quotient);
    quotient.value = ifThenElse(isNegative(quotient), rounded("ceiling", quotient).value, down.value);
    quotient.precision = Precision::Exact;
    quotient.size = isSmall(right.size) ? left.size : Atom::anySize;
  }
  return quotient;
}

} // namespace

Atom constantNumber(Atom number) {
  if (number.precision == Precision::Double) {
    number.value = Expr::apply(Op::ToDouble, {number.value});
  }
  const Number& value = number.value.value().number();
  number.mayRound = xml::constantText(value.str()).mayRound;
  number.size = value.isInteger() && value.abs() < largestExactInteger ? nearestDouble(value.abs()) : Atom::anySize;
  return number;
}

Atom numberLiteral(const xml::XPath& literal, const Context& context) {
  Atom number = Atom::number(Expr::number(literal.number));
  const bool hasExponent = literal.text.find_first_of("eE") != std::string::npos;
  number.precision = hasExponent ? Precision::Double : Precision::OfLiteral;
  if (!context.isXPath2 && xml::constantText(literal.text).mayRound) {
    number.precision = Precision::Double;
  }
  return constantNumber(number);
}

double sizeOfValues(const xml::SimpleType& type) {
  if (type.base != xml::SimpleType::Base::Integer) {
    return Atom::anySize;
  }
  double above = Atom::anySize;
  double below = Atom::anySize;
  for (const auto& [op, bound] : xml::boundsOf(type)) {
    double& side = op == Op::Less || op == Op::LessEqual ? above : below;
    side = std::min(side, nearestDouble(bound.abs()));
  }
  return std::max(above, below) < static_cast<double>(largestExactInteger) ? std::max(above, below) : Atom::anySize;
}

xml::Lexical spelled(const Atom& number) {
  const bool needsRounding = number.mayRound && number.precision == Precision::Double;
  const xml::Lexical finite{needsRounding ? Expr::apply(Op::ToDouble, {number.value}) : number.value};
  const Expr infinity = ifThenElse(isNegative(number), Expr::string("-Infinity"), Expr::string("Infinity"));
  return xml::eitherText(number.isInfinite, {infinity, nullptr, true}, finite);
}

Atom negated(const Atom& number) {
  Atom result = number;
  result.value = ifThenElse(number.isInfinite, minus(valueIf(number, true)), minus(valueIf(number, false)));
  result.hasMinusSign = !number.hasMinusSign;
  return result;
}

Atom calculate(Host& host, const std::string& name, const Atom& left, const Atom& right, const Context& context) {
  const bool divides = name == "div" || name == "mod" || name == "idiv";
  const bool isExact = std::max(left.precision, right.precision) != Precision::Double;
  if (context.isXPath2 && divides && (isExact || name == "idiv") && !host.hasTypedNodes()) {
    host.fail(context.reached && left.isKnown && right.isKnown && isZero(right), "a division by zero");
  }
  try {
    const Atom result = applyOperator(name, left, right, context);
    return result.value.isConstant() && result.value.value().number().isDecimal() ? constantNumber(result) : result;
  } catch (const Error& error) {
    if (error.diagnostic().code != code::limit || !left.value.isConstant() || !right.value.isConstant()) {
      throw;
    }
    return Atom::unknown("a number of more than 38 digits", host.place);
  }
}

Atom rounded(const std::string& how, const Atom& number) {
  Atom result = number;
  Expr value = number.mayRound && number.precision == Precision::Double ? Expr::apply(Op::ToDouble, {number.value})
                                                                        : number.value;
  if (how == "ceiling") {
    result.value = value.sort().isWhole() ? value : minus(floorOf(minus(value)));
  } else if (how == "round" && !value.sort().isWhole()) {
    result.value = floorOf(Expr::apply(Op::Add, {value, Expr::number(Number(1) / 2)}));
  } else {
    result.value = floorOf(value);
  }
  result.mayRound = false;
  result.hasMinusSign = hasMinusSign(number);
  return result.value.isConstant() ? constantNumber(result) : result;
}

Expr compareNumbers(Op op, const Atom& left, const Atom& right) {
  const Op tested = op == Op::NotEqual ? Op::Equal : op;
  const auto rank = [](const Atom& number) {
    return ifThenElse(number.isInfinite, valueIf(number, true), Expr::number(0));
  };
  const Expr ofFinite = Expr::apply(tested, {asCompared(finite(left), right), asCompared(finite(right), left)});
  const Expr isAnyInfinite = left.isInfinite || right.isInfinite;
  const Expr ofAny = isAnyInfinite.isFalse()
                         ? ofFinite
                         : ifThenElse(isAnyInfinite, Expr::apply(tested, {rank(left), rank(right)}), ofFinite);
  const Expr holds = left.isKnown && right.isKnown && ofAny;
  return op == Op::NotEqual ? !holds : holds;
}

} // namespace lowerc::xpath
