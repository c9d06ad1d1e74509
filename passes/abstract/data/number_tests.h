// The tests that are made of one number, and the intervals into which they split its values.
#pragma once

#include "ir/core/expr.h"
#include "ir/regex/dfa.h"

#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace lowerc::passes {

/// Splits the numbers in two, just above or just below one of them.
struct Cut {
  ir::Number at;
  bool isAbove = false;

  bool isBelow(const ir::Number& number) const { return isAbove ? at < number : at <= number; }
  auto operator<=>(const Cut& other) const = default;
};

/// The only operand that is not a constant, if the outermost operator is monotone in it.
const ir::Expr* monotoneOperand(const ir::Expr& term);
/// The cut at which that operand takes the term across `cut`; nothing if no number does. Throws an `Error` if the cut
/// has more digits than a number holds.
std::optional<Cut> cutOnOperand(const ir::Expr& term, const Cut& cut);
/// The value of that operand for which the term would be `result`, if nothing were rounded.
ir::Number solvedForOperand(const ir::Expr& term, const ir::Number& result);

/// The tests of one number, which is the placeholder or `to_number` of a string that is made from it.
struct NumberTests {
  ir::Expr term;
  /// Where the outcome of an ordering changes.
  std::set<Cut> cuts;
  /// The two ends of the numbers for which an equation holds.
  std::set<std::pair<Cut, Cut>> bands;
  /// Numbers that the process itself names, near which examples are most telling.
  std::set<ir::Number> landmarks;
  /// It is asked whether the number has at most so many decimals.
  std::set<int> decimals;
  /// On whole numbers, the tests of remainders repeat after this many, except across a seam.
  std::int64_t period = 1;
  std::set<Cut> seams;
  /// Whether some remainder is computed in doubles, and whether some is of anything but the rounded number itself.
  bool roundsRemainders = false;
  bool hasOtherRemainders = false;

  /// The size beyond which rounding breaks the period.
  std::optional<ir::Number> periodicUpTo() const;
};

/// The intervals between all cuts and seams. Those that no ordering or equation tells apart are of one class.
class Intervals {
public:
  explicit Intervals(const NumberTests& tests);

  /// In order. Interval n lies above the first n of them.
  const std::vector<Cut>& edges() const { return edges_; }
  int classOf(const ir::Number& number) const;
  int classCount() const { return classCount_; }

private:
  std::vector<Cut> edges_;
  std::vector<int> classes_;
  int classCount_ = 0;
};

/// Enough numbers to meet each kind `count` times, the most telling first. Throws an `Error` if that takes more digits
/// than a number holds.
std::vector<ir::Number> candidateNumbers(const NumberTests& tests, std::int64_t count, bool withFractions);

/// The outcome of `numeralSorter` for a numeral with an exponent, whose size no automaton can tell.
inline constexpr int hasExponent = -1;

/// An automaton that has the same outcome for two strings only if the tests agree on their `to_number`, provided that
/// remainders are taken of whole numbers. Null if a cut has no numeral.
ir::SharedDfa numeralSorter(const NumberTests& tests);

} // namespace lowerc::passes
