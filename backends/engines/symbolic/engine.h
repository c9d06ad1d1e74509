#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Its unit of work is a node of a decision diagram.
Engine symbolicEngine();

} // namespace lowerc::backends
