#pragma once

#include "backends/flat/flat_model.h"

namespace lowerc::backends::promela {

/// How to choose the inputs of an open transition so that it never has to turn back.
struct InputPlan {
  struct Option {
    ir::Expr when;
    std::vector<ir::Value> values;
  };
  /// Inputs that conditions tie together, and the values that they may have.
  struct Bundle {
    std::vector<ir::Expr> inputs;
    std::vector<Option> options;
  };

  /// That each bundle has an option, and that the conditions hold which read no input.
  ir::Expr entry;
  std::vector<Bundle> bundles;
  /// Inputs that are chosen blindly, and what they must then meet. That is `true` unless a bundle would be too large.
  std::vector<ir::Expr> free;
  ir::Expr test;
};

InputPlan planInputs(const FlatModel& flat, const Transition& transition);

/// That the case holds, and assigns nothing out of range.
ir::Expr isPossible(const FlatModel& flat, const Case& option);

} // namespace lowerc::backends::promela
