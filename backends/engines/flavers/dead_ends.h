#pragma once

#include "backends/engines/flavers/propagation.h"

namespace lowerc::backends::flavers {

/// The condition, on the model's variables, that no transition is possible, no bound is reached and `condition` holds.
/// It is narrowed to the facts that such a state can have; nothing if there can be no such state.
std::optional<Action> deadEnds(const Net& net, const Parallelism& parallelism, const ir::Expr& condition,
                               WorkMeter& effort);

} // namespace lowerc::backends::flavers
