#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Gives monitors' parameters finite sorts, and assumptions none. Leaves those whose values it cannot list.
Transformed bindMonitors(const ir::Model& model);

} // namespace lowerc::passes
