#include "ir/core/number.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringRef.h>

#include <limits>
#include <utility>

namespace lowerc::ir {
namespace {

using Wide = __int128_t;

Wide checked(bool overflowed, Wide result) {
  if (overflowed || result == std::numeric_limits<Wide>::min()) {
    throw Error(code::limit, {}, "a number needs more than 38 digits");
  }
  return result;
}

Wide times(Wide left, Wide right) {
  Wide result = 0;
  const bool overflowed = __builtin_mul_overflow(left, right, &result);
  return checked(overflowed, result);
}

Wide plus(Wide left, Wide right) {
  Wide result = 0;
  const bool overflowed = __builtin_add_overflow(left, right, &result);
  return checked(overflowed, result);
}

Wide greatestDivisor(Wide left, Wide right) {
  while (right != 0) {
    left = std::exchange(right, left % right);
  }
  return left < 0 ? -left : left;
}

std::string digits(Wide magnitude) {
  std::string text;
  do {
    text.insert(text.begin(), static_cast<char>('0' + magnitude % 10));
    magnitude /= 10;
  } while (magnitude != 0);
  return text;
}

} // namespace

Number::Number(Wide numerator, Wide denominator) : numerator_(numerator), denominator_(denominator) {
  if (denominator != 1) {
    const Wide divisor = greatestDivisor(numerator, denominator) * (denominator < 0 ? -1 : 1);
    numerator_ /= divisor;
    denominator_ /= divisor;
  }
}

std::optional<Number> Number::parse(std::string_view text) {
  llvm::StringRef numeral = llvm::StringRef(text.data(), text.size()).trim(" \t\r\n");
  const bool negative = numeral.consume_front("-");
  const auto [whole, fraction] = numeral.split('.');
  const std::string allDigits = whole.str() + fraction.str();
  if (allDigits.empty() || allDigits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  const llvm::StringRef significant = fraction.rtrim('0');
  Wide numerator = 0;
  Wide denominator = 1;
  for (const char digit : whole.str() + significant.str()) {
    numerator = plus(times(numerator, 10), digit - '0');
  }
  for (std::size_t place = 0; place < significant.size(); ++place) {
    denominator = times(denominator, 10);
  }
  return Number(negative ? -numerator : numerator, denominator);
}

bool Number::isDecimal() const {
  // Beyond that, working out the digits would overflow.
  constexpr Wide largestDenominator = (Wide(1) << 126U) / 5 - 1;
  if (denominator_ > largestDenominator) {
    return false;
  }
  Wide rest = denominator_;
  for (const int factor : {2, 5}) {
    while (rest % factor == 0) {
      rest /= factor;
    }
  }
  return rest == 1;
}

std::optional<std::int64_t> Number::toInt64() const {
  if (!isInteger() || numerator_ != static_cast<std::int64_t>(numerator_)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(numerator_);
}

Number Number::floor() const {
  const bool roundsUp = numerator_ % denominator_ < 0;
  return {numerator_ / denominator_ - (roundsUp ? 1 : 0), 1};
}

std::string Number::str() const {
  const std::string sign = numerator_ < 0 ? "-" : "";
  const Wide magnitude = abs().numerator_;
  if (!isDecimal()) {
    return sign + digits(magnitude) + " / " + digits(denominator_);
  }
  std::string text = sign + digits(magnitude / denominator_) + (isInteger() ? "" : ".");
  for (Wide rest = magnitude % denominator_; rest != 0; rest %= denominator_) {
    rest = times(rest, 10);
    text += digits(rest / denominator_);
  }
  return text;
}

Number Number::operator-() const {
  return {-numerator_, denominator_};
}

Number Number::operator+(const Number& other) const {
  return {plus(times(numerator_, other.denominator_), times(other.numerator_, denominator_)),
          times(denominator_, other.denominator_)};
}

Number Number::operator*(const Number& other) const {
  return {times(numerator_, other.numerator_), times(denominator_, other.denominator_)};
}

Number Number::operator/(const Number& other) const {
  return other == 0 ? Number() : *this * Number(other.denominator_, other.numerator_);
}

Number Number::operator%(const Number& other) const {
  if (other == 0) {
    return {};
  }
  const Number quotient = *this / other;
  return *this - other * Number(quotient.numerator_ / quotient.denominator_, 1);
}

std::strong_ordering Number::operator<=>(const Number& other) const {
  if (denominator_ == other.denominator_) {
    return numerator_ <=> other.numerator_;
  }
  if (floor() != other.floor()) {
    return floor() <=> other.floor();
  }
  // Comparing the reciprocals of the fractional parts never overflows, unlike cross-multiplying.
  const Wide rest = (numerator_ % denominator_ + denominator_) % denominator_;
  const Wide otherRest = (other.numerator_ % other.denominator_ + other.denominator_) % other.denominator_;
  if (rest == 0 || otherRest == 0) {
    return rest <=> otherRest;
  }
  return Number(other.denominator_, otherRest) <=> Number(denominator_, rest);
}

} // namespace lowerc::ir
