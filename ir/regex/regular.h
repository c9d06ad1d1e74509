// The tests on one string that are regular languages, over bytes.
#pragma once

#include "ir/core/expr.h"

#include <bitset>
#include <optional>
#include <string_view>

namespace lowerc::ir {

using ByteSet = std::bitset<256>;

struct Regular {
  enum class Kind { Bytes, Sequence, Choice, Repeat };
  static constexpr int unbounded = -1;

  Kind kind = Kind::Sequence;
  ByteSet bytes;
  std::vector<Regular> parts;
  int least = 0;
  int most = unbounded;

  static Regular literal(const std::string& text);
};

/// Nothing for a pattern that is invalid, or has anchors or back-references.
std::optional<Regular> parseRegular(const std::string& pattern);

/// The one string that a condition tests against constants, if it is `matches`, `contains`, `starts_with`, `is_number`,
/// `is_integer` or a comparison of `length`.
const Expr* testedString(const Expr& condition);
/// The language of such a condition, unless it is about the length.
std::optional<Regular> languageOf(const Expr& test);

/// A string that is likely to match the POSIX extended regular expression: always the first alternative, and each
/// repetition as seldom as it may be. With `optionalParts`, what stands before `?` is there. Empty if
/// `parseRegular` cannot read the pattern.
std::string exampleOf(std::string_view pattern, bool optionalParts);

} // namespace lowerc::ir
