#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Lets at most `instances` objects of each class be there at once, besides the static ones, and makes them static.
Transformed boundObjects(const ir::Model& model, int instances);

} // namespace lowerc::passes
