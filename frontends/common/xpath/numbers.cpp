// XPath's arithmetic, which is that of IEEE 754 doubles with their infinities and NaN. The exact operators of the IR
// stand in where the operands are whole and small, since then nothing is rounded.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xsd/facets.h"
#include "ir/build/expressions.h"
#include "ir/core/doubles.h"

#include <llvm/ADT/StringRef.h>

#include <cmath>

namespace lowerc::xpath {

using namespace ir;
using Extent = Atom::Extent;
using Precision = Atom::Precision;

namespace {

bool isSmall(double size) {
  return size <= static_cast<double>(largestExactInteger);
}

double sizeWithinBounds(const xml::SimpleType& type) {
  double above = Atom::anySize;
  double below = Atom::anySize;
  for (const auto& [op, bound] : xml::boundsOf(type)) {
    double& side = xml::isLowerBound(op) ? below : above;
    side = std::min(side, nearestDouble(bound.abs()));
  }
  return std::max(above, below);
}

Expr isZero(const Atom& number) {
  return equal(number.value, Expr::number(0));
}

Expr isNegative(const Atom& number) {
  return ir::isNegative(number.value);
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

Expr minus(const Expr& value) {
  return value.is(Op::Negate) ? value[0] : Expr::apply(Op::Negate, {value});
}

Expr isAtLeastInSize(const Expr& value, const Number& size) {
  return atLeast(value, Expr::number(size)) || atMost(value, Expr::number(-size));
}

/// An approximate value that the user hears of only if a verdict rests on it.
xml::Approximator quietApproximator(Host& host, const std::string& what) {
  return host.approximator(xml::Unknown{what + " is taken as unknown", host.place, true});
}

/// Holds wherever the number has overflowed. The IR cannot write a constant near the largest double.
Expr mayHaveOverflowed(const Atom& number) {
  if (number.extent != Extent::MayOverflow) {
    return Expr::boolean(false);
  }
  constexpr std::int64_t rootOfHuge = 1'000'000'000'000'000;
  return isAtLeastInSize(valueIf(number, false), Number(rootOfHuge) * rootOfHuge);
}

Expr approximateOverflow(Host& host, const Expr& isPossible) {
  return isPossible.isFalse() ? isPossible : isPossible && quietApproximator(host, "whether a huge double overflows")();
}

/// Holds wherever an operand that has overflowed makes the result NaN.
Expr mayOverflowToNaN(const std::string& name, const Atom& left, const Atom& right) {
  Expr ofLeft = mayHaveOverflowed(left);
  const Expr ofRight = mayHaveOverflowed(right);
  if (name == "mod" || (ofLeft.isFalse() && ofRight.isFalse())) {
    return ofLeft;
  }
  if (name == "*") {
    return (ofLeft && isZero(right)) || (ofRight && isZero(left));
  }
  Expr areInfinite = (ofLeft && (ofRight || right.isInfinite)) || (left.isInfinite && ofRight);
  if (areInfinite.isFalse() || (name != "+" && name != "-")) {
    return areInfinite;
  }
  const Expr haveSameSign = equal(isNegative(left), isNegative(right));
  return areInfinite && (name == "-" ? haveSameSign : !haveSameSign);
}

Extent extentOfResult(const std::string& name, const Atom& left, const Atom& right) {
  const auto [lesser, greater] = std::minmax(left.extent, right.extent);
  if (name == "mod") {
    return std::min(lesser, Extent::OfDouble);
  }
  const bool isSum = name == "+" || name == "-";
  return (isSum ? lesser : greater) == Extent::OfDecimal ? greater : Extent::MayOverflow;
}

bool resultHasUncertainSign(const std::string& name, const Atom& left, const Atom& right) {
  if (name == "mod" || (!left.hasUncertainSign && !right.hasUncertainSign)) {
    return left.hasUncertainSign;
  }
  const auto mayBeNegativeZero = [](const Atom& each) {
    return each.hasUncertainSign || !isNegativeZero(each).isFalse();
  };
  return (name != "+" && name != "-") ||
         (mayBeNegativeZero(left) && mayBeNegativeZero(name == "+" ? right : negated(right)));
}

/// For where the sign of a zero shows.
Atom withEitherSign(Host& host, Atom number) {
  if (number.hasUncertainSign && number.precision == Precision::Double && !isZero(number).isFalse()) {
    // With a real choice between the two, a run in which a zero is spelled plainly stays exact.
    const Expr isUncertain = host.choices().choose("the sign of a zero is in doubt", Sort::boolean());
    const Expr isOther = isUncertain && quietApproximator(host, "whether a zero is spelled as -0")();
    number.hasMinusSign = !equal(number.hasMinusSign, isOther);
  }
  return number;
}

/// Such as `1.0E6`, for a decimal that is not zero.
std::string withExponent(const Number& number) {
  std::string digits = number.abs().str();
  const auto point = static_cast<int>(std::min(digits.find('.'), digits.size()));
  std::erase(digits, '.');
  const int exponent = point - 1 - static_cast<int>(digits.find_first_not_of('0'));
  const llvm::StringRef significant = llvm::StringRef(digits).trim('0');
  return (number < 0 ? "-" : "") + significant.take_front().str() + "." +
         (significant.size() > 1 ? significant.drop_front().str() : "0") + "E" + std::to_string(exponent);
}

/// Section 17.1.2 of XPath 2.0's functions and operators: a double has an exponent from a million up, and below a
/// millionth. Unless the number is a constant or a million, only the form of such a text is known.
Expr spelledInXPath2(Host& host, const Atom& number, const Expr& value) {
  const Number million = 1'000'000;
  const Expr isZeroValue = equal(value, Expr::number(0));
  const Expr isTiny =
      value.sort().isWhole() ? Expr::boolean(false) : !isZeroValue && !isAtLeastInSize(value, Number(1) / million);
  const Expr hasExponent = isAtLeastInSize(value, million) || isTiny;
  const Expr isMinusZero = withEitherSign(host, number).hasMinusSign && isZeroValue;
  const Expr plain = xml::eitherText(isMinusZero, Expr::string("-0"), value);
  if (value.isConstant()) {
    return hasExponent.isTrue() ? Expr::string(withExponent(value.value().number())) : plain;
  }
  const Expr example = Expr::string(withExponent(million));
  const Expr any = quietApproximator(host, "the text of a double with an exponent")(Sort::string());
  const Expr hasForm = matchesRegex(any, "-?[1-9][.][0-9]+E-?[1-9][0-9]*");
  const Expr text = ifThenElse(equal(value, Expr::number(million)), example, ifThenElse(hasForm, any, example));
  return xml::eitherText(hasExponent, text, plain);
}

/// Whether a double has as many digits as any value of this integer or decimal type.
bool fitsInDouble(const xml::SimpleType& type) {
  constexpr int safeDigits = 15;
  if (isSmall(sizeOfValues(type)) || xml::countFacet(type, "totalDigits").value_or(xml::unbounded) <= safeDigits) {
    return true;
  }
  const std::optional<int> decimals = xml::countFacet(type, "fractionDigits");
  return decimals && sizeWithinBounds(type) <= std::pow(10.0, safeDigits - *decimals);
}

/// What a comparison sees. Beside a long constant, even the nearest double could not stand in for a number. And two
/// numbers that differ may have the same double, unless both are whole and one is small.
Expr asCompared(const Atom& number, const Atom& other) {
  const bool isDouble = std::max(number.precision, other.precision) == Precision::Double;
  const bool mayMeet =
      number.hasManyDigits && !other.value.isConstant() && !(number.value.sort().isWhole() && isSmall(other.size));
  const bool needsRounding =
      number.mayRound || mayMeet || (other.mayRound && !isSmall(number.size) && !isInDoubles(number.value.op()));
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
  const double size = type.base == xml::SimpleType::Base::Integer ? sizeWithinBounds(type) : Atom::anySize;
  return size < static_cast<double>(largestExactInteger) ? size : Atom::anySize;
}

void describeByType(Atom& number, const xml::Lexical& text) {
  using Base = xml::SimpleType::Base;
  const xml::SimpleType* type = text.type;
  const bool isDecimal = type != nullptr && (type->base == Base::Integer || type->base == Base::Decimal);
  const bool isComputed = text.value.isConstant() || text.value.is(Op::ToString);
  const bool isAnyText = text.value.sort().is(Sort::Kind::String) && !isDecimal;
  const bool isDouble = type != nullptr && type->base == Base::Float;
  number.size = type != nullptr ? sizeOfValues(*type) : Atom::anySize;
  number.mayRound = text.mayRound && number.size == Atom::anySize;
  number.hasManyDigits = isDecimal && !text.value.isConstant() && !fitsInDouble(*type);
  number.extent = !isComputed && (isAnyText || isDouble) ? Extent::OfDouble : Extent::OfDecimal;
  number.hasUncertainSign = !isComputed;
}

xml::Lexical spelled(Host& host, const Atom& number, xml::Use use) {
  const bool needsRounding = (number.mayRound || number.hasManyDigits) && number.precision == Precision::Double;
  Expr text = needsRounding ? Expr::apply(Op::ToDouble, {number.value}) : number.value;
  if (!number.isDoubleOfXPath2.isFalse() && (use == xml::Use::Spelling || text.isConstant())) {
    text = xml::eitherText(number.isDoubleOfXPath2, spelledInXPath2(host, number, text), text);
  }
  const auto withSign = [&](const std::string& word) {
    return ifThenElse(isNegative(number), Expr::string("-" + word), Expr::string(word));
  };
  const Expr infinity = ifThenElse(number.isDoubleOfXPath2, withSign("INF"), withSign("Infinity"));
  const Expr isInfinite = use >= xml::Use::TypedValue ? withOverflow(host, number).isInfinite : number.isInfinite;
  return xml::eitherText(isInfinite, {infinity, nullptr, true}, xml::Lexical{text});
}

Atom withOverflow(Host& host, const Atom& number) {
  const Expr hasOverflowed = approximateOverflow(host, mayHaveOverflowed(number));
  Atom result = number;
  result.isInfinite = number.isInfinite || hasOverflowed;
  result.value = ifThenElse(hasOverflowed, signOfProduct(isNegative(number), Expr::boolean(false)), number.value);
  return result;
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
    Atom result = applyOperator(name, left, name == "div" ? withEitherSign(host, right) : right, context);
    result.isKnown = result.isKnown && !approximateOverflow(host, mayOverflowToNaN(name, left, right));
    result.extent = extentOfResult(name, left, right);
    result.hasUncertainSign = resultHasUncertainSign(name, left, right);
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
  const Expr value = number.mayRound && number.precision == Precision::Double
                         ? Expr::apply(Op::ToDouble, {number.value})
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
