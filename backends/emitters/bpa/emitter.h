#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// The model's equations in Basic Process Algebra. Throws an `ir::Error` for a model that the bpa engine cannot take.
std::string emitBpa(const Translation& task);

} // namespace lowerc::backends
