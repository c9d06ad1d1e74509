// The doubles of IEEE 754, in which XPath computes. The IR holds a double as the shortest decimal that rounds to it, so
// comparing two of them, or spelling one, is what it is for exact numbers.
#pragma once

#include "ir/core/operators.h"

#include <optional>
#include <string_view>

namespace lowerc::ir {

/// Every whole number up to this size is a double.
inline constexpr std::int64_t largestExactInteger = std::int64_t{1} << 53;

double nearestDouble(const Number& number);
/// `value` must be finite. Throws an `Error` if it has more digits than a number holds.
Number numberOfDouble(double value);

/// An operator for which `isInDoubles` holds. Both operands are rounded, and then the result. A zero divisor gives 0.
Number computeInDoubles(Op op, const Number& left, const Number& right);
/// The operator that does the same without rounding; nothing for `to_double`.
std::optional<Op> withoutRounding(Op op);

/// Whether BPEL's engines read the text as a finite number. Beyond XPath 1.0, they take a plus sign and an exponent.
bool isNumeral(std::string_view text);
/// The exact value of such a text. Throws an `Error` if it has more digits than a number holds.
std::optional<Number> readNumeral(std::string_view text);

} // namespace lowerc::ir
