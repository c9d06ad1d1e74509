#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// Input for SPIN 6, with never claims for each query that Promela can state, and a warning and a comment for each
/// other. Throws an `ir::Error` that names the feature if the model is not finite, or beyond SPIN's limits.
std::string emitPromela(const Translation& task);

} // namespace lowerc::backends
