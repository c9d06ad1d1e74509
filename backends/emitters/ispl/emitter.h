#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <string>

namespace lowerc::backends {

/// A finite model as input for MCMAS 1.3.0, with a formula for each query that ISPL can state and a warning for each
/// that it cannot. Throws an `Error` that names the feature if the model is not finite. Its approximations and bounds
/// are noted, unless they are known to be `outOfReach`.
std::string emitIspl(const ir::Model& model, bool outOfReach, ir::Warnings& warnings);

} // namespace lowerc::backends
