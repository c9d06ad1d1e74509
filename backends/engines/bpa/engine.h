#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

Engine bpaEngine();

} // namespace lowerc::backends
