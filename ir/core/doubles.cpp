#include "ir/core/doubles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <charconv>
#include <cmath>

namespace lowerc::ir {
namespace {

struct NumeralParts {
  bool isNegative = false;
  llvm::StringRef mantissa;
  bool hasNegativeExponent = false;
  llvm::StringRef exponent;
};

bool takeSign(llvm::StringRef& text) {
  return !text.consume_front("+") && text.consume_front("-");
}

std::optional<NumeralParts> splitNumeral(std::string_view text) {
  llvm::StringRef rest = llvm::StringRef(text.data(), text.size()).trim(" \t\r\n");
  NumeralParts parts;
  parts.isNegative = takeSign(rest);
  parts.mantissa = rest.take_while([](char each) { return llvm::isDigit(each) || each == '.'; });
  rest = rest.drop_front(parts.mantissa.size());
  if (parts.mantissa.empty() || parts.mantissa == "." || parts.mantissa.count('.') > 1) {
    return std::nullopt;
  }
  if (rest.empty()) {
    return parts;
  }
  if (!rest.consume_front_insensitive("e")) {
    return std::nullopt;
  }
  parts.hasNegativeExponent = takeSign(rest);
  parts.exponent = rest;
  return !rest.empty() && llvm::all_of(rest, llvm::isDigit) ? std::optional(parts) : std::nullopt;
}

bool isExactInteger(const Number& number) {
  const std::optional<std::int64_t> whole = number.toInt64();
  return whole && *whole >= -largestExactInteger && *whole <= largestExactInteger;
}

double doubleSpelled(llvm::StringRef numeral) {
  double value = 0;
  std::from_chars(numeral.begin(), numeral.end(), value);
  return value;
}

} // namespace

double nearestDouble(const Number& number) {
  if (isExactInteger(number)) {
    return static_cast<double>(number.toInt64().value_or(0));
  }
  const std::string text = number.str();
  const auto [above, below] = llvm::StringRef(text).split(" / ");
  return below.empty() ? doubleSpelled(above) : doubleSpelled(above) / doubleSpelled(below);
}

Number numberOfDouble(double value) {
  if (std::abs(value) <= static_cast<double>(largestExactInteger) && value == std::floor(value)) {
    return static_cast<std::int64_t>(value);
  }
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::scientific).ptr;
  return readNumeral({digits.data(), end}).value_or(0);
}

Number computeInDoubles(Op op, const Number& left, const Number& right) {
  const double first = nearestDouble(left);
  const double second = nearestDouble(right);
  switch (op) {
  case Op::DoubleAdd:
    return numberOfDouble(first + second);
  case Op::DoubleMultiply:
    return numberOfDouble(first * second);
  case Op::DoubleDivide:
    return second == 0 ? Number() : numberOfDouble(first / second);
  case Op::DoubleModulo:
    return second == 0 ? Number() : numberOfDouble(std::fmod(first, second));
  default:
    return numberOfDouble(first);
  }
}

std::optional<Op> withoutRounding(Op op) {
  switch (op) {
  case Op::DoubleAdd:
    return Op::Add;
  case Op::DoubleMultiply:
    return Op::Multiply;
  case Op::DoubleDivide:
    return Op::Divide;
  case Op::DoubleModulo:
    return Op::Modulo;
  default:
    return std::nullopt;
  }
}

bool isNumeral(std::string_view text) {
  return splitNumeral(text).has_value();
}

std::optional<Number> readNumeral(std::string_view text) {
  const std::optional<NumeralParts> parts = splitNumeral(text);
  if (!parts) {
    return std::nullopt;
  }
  Number value = Number::parse(parts->mantissa).value_or(0);
  // Any other value outgrows a number within a hundred rounds.
  for (Number left = Number::parse(parts->exponent).value_or(0); left > 0 && value != 0; left = left - 1) {
    value = parts->hasNegativeExponent ? value / 10 : value * 10;
  }
  return parts->isNegative ? -value : value;
}

} // namespace lowerc::ir
