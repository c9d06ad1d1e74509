#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Turns a frame's call of its own class into a jump, where no query can see what follows the call.
Transformed tailCalls(const ir::Model& model);

} // namespace lowerc::passes
