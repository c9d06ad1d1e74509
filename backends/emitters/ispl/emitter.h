#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// Input for MCMAS 1.3.0, with a formula for each query that ISPL can state and a warning for each that it cannot. The
/// approximations and bounds of the model are noted, unless they are seen to be out of reach.
std::string emitIspl(const Translation& task);

} // namespace lowerc::backends
