#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Makes one static object of all fresh names of a class, where nothing can tell them apart.
Transformed forgetObjects(const ir::Model& model);

} // namespace lowerc::passes
