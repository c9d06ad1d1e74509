#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Its unit of work, for each query, is about what a tuple takes to pass a node.
Engine flaversEngine();

} // namespace lowerc::backends
