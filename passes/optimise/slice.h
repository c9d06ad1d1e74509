#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Drops the fields and parameters outside the cone of influence. Exact for all the model's queries.
Transformed slice(const ir::Model& model);

/// The same for only those of unbounded sorts, and for finite ones that are computed from those.
Transformed sliceUnboundedData(const ir::Model& model);

} // namespace lowerc::passes
