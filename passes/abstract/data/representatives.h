#pragma once

#include "passes/abstract/data/distinctions.h"

namespace lowerc::passes {

/// What is known of some input. All conditions are on the placeholder, and of a class that `Distinctions` takes.
struct InputTests {
  ir::Sort sort;
  std::vector<ir::Expr> tests;
  /// Tests whose constants do not make telling examples, such as the bounds of a type.
  std::vector<ir::Expr> typeTests;
  /// A regular condition that every value meets.
  ir::Expr form;
  /// How many values of each kind are needed.
  std::size_t count = 1;

  bool operator==(const InputTests& other) const = default;
};

struct Representatives {
  /// The most telling come first.
  std::vector<ir::Value> values;
  /// Whether every kind is there, with as many values as are needed or else all.
  bool isComplete = false;
  /// Even then, a kind may be missing if the input can be one of these.
  std::vector<ir::Value> aperiodic;
};

Representatives chooseRepresentatives(const InputTests& input);

} // namespace lowerc::passes
