#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lowerc::ir {

/// An exact rational. Arithmetic that outgrows 127 bits throws an `Error` rather than wrap or round.
class Number {
public:
  Number() = default;
  Number(std::int64_t integer) : numerator_(integer) {} // NOLINT(google-explicit-constructor)

  /// Reads an XPath numeral: digits with an optional minus sign and point, and white space around them.
  static std::optional<Number> parse(std::string_view text);

  bool isInteger() const { return denominator_ == 1; }
  /// Whether `str` gives a numeral rather than a quotient.
  bool isDecimal() const;
  std::optional<std::int64_t> toInt64() const;
  Number floor() const;
  Number abs() const { return numerator_ < 0 ? -*this : *this; }
  /// The shortest numeral, or `a / b` where none is exact.
  std::string str() const;
  std::size_t hash() const {
    return static_cast<std::size_t>(numerator_) * 31 + static_cast<std::size_t>(denominator_);
  }

  Number operator-() const;
  Number operator+(const Number& other) const;
  Number operator-(const Number& other) const { return *this + -other; }
  Number operator*(const Number& other) const;
  /// Zero for a zero divisor, so that every expression has a value.
  Number operator/(const Number& other) const;
  /// Takes the dividend's sign; zero for a zero divisor.
  Number operator%(const Number& other) const;
  bool operator==(const Number& other) const = default;
  std::strong_ordering operator<=>(const Number& other) const;

private:
  Number(__int128_t numerator, __int128_t denominator);

  __int128_t numerator_ = 0;
  __int128_t denominator_ = 1;
};

} // namespace lowerc::ir
