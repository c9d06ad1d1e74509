// XML Schema's regular expressions, and those that describe its built-in types.
#pragma once

#include "ir/core/operators.h"
#include "ir/core/source.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::xml {

/// Inclusive ranges of code points, in order and apart.
using Characters = std::vector<std::pair<char32_t, char32_t>>;

struct Pattern {
  enum class Kind { Class, Sequence, Choice, Repeat };
  static constexpr int endless = -1;

  Kind kind = Kind::Sequence;
  /// Unicode's categories are known only in part, so a class has members for sure, and possibly more.
  Characters sure;
  Characters possible;
  int least = 0;
  int most = endless;
  std::vector<Pattern> parts;
};

/// Throws an `ir::Error` at `place`.
Pattern parsePattern(const std::string& text, const ir::Place& place);
Characters united(Characters left, const Characters& right);
Characters intersection(const Characters& left, const Characters& right);
/// The pattern with what `change` makes of the members of each class.
Pattern withClasses(Pattern pattern, const std::function<Characters(const Characters&)>& change);
bool mayMatchAnyOf(const Pattern& pattern, const Characters& characters);
/// A POSIX expression over the bytes of UTF-8, with the `members` of each class.
std::string toPosix(const Pattern& pattern, Characters Pattern::* members);
/// One string that surely matches for each length up to `longest` that has one, of `favourite` characters if possible.
std::map<int, std::string> examplesOf(const Pattern& pattern, int longest, const std::string& favourite);

/// The form of the values of a built-in type, without white space around it. Null if any text will do.
const Pattern* formOf(const std::string& builtIn);

/// A bound on dates that are strings. Every text of the right form that matches `sure` is within the bound, and every
/// one that is within the bound matches `possible`.
struct CalendarRange {
  std::string sure;
  std::string possible;
};

/// For the values of the built-in type that compare with `bound` as `op` says. Nothing if that cannot be told.
std::optional<CalendarRange> calendarRange(const std::string& builtIn, ir::Op op, const std::string& bound);

} // namespace lowerc::xml
