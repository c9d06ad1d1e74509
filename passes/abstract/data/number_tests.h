#pragma once

#include "passes/abstract/data/thresholds.h"

#include <set>
#include <utility>
#include <vector>

namespace lowerc::passes {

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

} // namespace lowerc::passes
