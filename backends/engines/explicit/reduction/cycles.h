#pragma once

#include "backends/engines/explicit/reduction/system.h"

namespace lowerc::backends::reduction {

/// Transitions of which every cycle of states has one. If there are none, every run ends.
std::vector<ir::Id> cycleBreakers(const System& system, ir::WorkBudget& budget);

} // namespace lowerc::backends::reduction
