#pragma once

#include "backends/flat/flat_model.h"

namespace lowerc::backends {

/// An added agent whose action gives values to some inputs of an open transition. All agents of ISPL act at once, so a
/// wide message is still sent in one step, and needs an action for each value rather than for each combination.
struct Chooser {
  struct Action {
    /// One for each input.
    std::vector<ir::Value> values;
    ir::Expr allowed;
  };

  ir::Id transition;
  /// Those that the guard ties together.
  std::vector<Transition::Input> inputs;
  std::vector<Action> actions;
};

/// Moves what the open transitions require of their inputs to choosers. The guards then say only that each chooser has
/// an action. Throws if one would need too many.
std::vector<Chooser> separateChoosers(FlatModel& flat);

} // namespace lowerc::backends
