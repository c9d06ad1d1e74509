#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Makes each monitor an object of the model, and its query `AG p` or `EF p`. Takes only queries about what can be
/// reached, since it adds steps.
Transformed embedMonitors(const ir::Model& model);

} // namespace lowerc::passes
