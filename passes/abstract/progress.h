#pragma once

#include "ir/core/model.h"

namespace lowerc::passes {

/// A condition on finite data under which the model has ended or can certainly move, whatever its unbounded data and
/// approximate values are. If it is invariant, which an over-approximation can prove, there is no deadlock.
ir::Expr certainProgress(const ir::Model& model);

} // namespace lowerc::passes
