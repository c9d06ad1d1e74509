#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Turns each parameter of a property that stands for an object which comes or goes into the number of a tag.
Transformed tagObjects(const ir::Model& model);

} // namespace lowerc::passes
