#pragma once

#include "ir/core/model.h"

namespace lowerc::conversation {

/// The guard under which a condition on the history holds after the rule, which adds one message. It takes for granted
/// that every earlier message has passed such a guard, and so mostly speaks of the new one alone.
ir::Expr guardKeeping(const ir::Model& model, const ir::Expr& invariant, const ir::Rule& rule);

} // namespace lowerc::conversation
