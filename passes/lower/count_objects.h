#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Replaces the objects that come and go by a counter for each state that one can be in. Leaves the model as it is
/// unless that works for all of them, it has no monitor, and its queries are about what can be reached.
Transformed countObjects(const ir::Model& model);

} // namespace lowerc::passes
