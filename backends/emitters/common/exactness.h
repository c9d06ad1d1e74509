#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Whether a short search shows that no approximate rule of the finite model can fire, and no bound be reached.
bool isSoonSeenToBeExact(const ir::Model& model, const Resources& resources);

} // namespace lowerc::backends
