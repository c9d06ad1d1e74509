#pragma once

#include "ir/operators.h"

#include <set>
#include <utility>
#include <vector>

namespace lowerc::passes {

/// The tests that a model makes of some data, which split its values into kinds that behave alike.
struct Distinctions {
  bool strings = false;
  /// Whether values need not be whole numbers.
  bool fractions = false;
  bool testsIsNumber = false;
  bool testsIsInteger = false;
  /// Values that are told from all others. For strings, a number here stands for all its numerals.
  std::set<ir::Value> points;
  /// A cut lies just above its number if the flag is set, else just below.
  std::set<std::pair<ir::Number, bool>> cuts;
  /// Numbers that the process itself names, near which examples are most telling.
  std::set<ir::Number> landmarks;

  /// Records the test `value op constant`.
  void compare(ir::Op op, const ir::Value& constant);
  void merge(const Distinctions& other);
};

/// For every kind, `count` of its values, or all if it has fewer. The most telling come first.
std::vector<ir::Value> chooseRepresentatives(const Distinctions& distinctions, std::size_t count);

} // namespace lowerc::passes
