#pragma once

#include "backends/engines/cover/counters/net.h"

namespace lowerc::backends::counters {

/// The net has exactly the runs of the model. Throws an `ir::Error` for a model that is outside the fragment, and
/// `OutOfBudget` for one that is too large.
Net translateToNet(const ir::Model& model, const ir::Expr& target, const Resources& resources);

} // namespace lowerc::backends::counters
