#pragma once

#include "ir/core/model.h"
#include "ir/core/work_budget.h"

#include <cstdint>

namespace lowerc::passes {

/// Counts by name: rules, locations, fields, assignments, events, the terms of all expressions, and the bits that the
/// finite part of the static objects takes in a state.
using Size = std::vector<std::pair<std::string, std::int64_t>>;

Size sizeOf(const ir::Model& model);

/// What one optimising pass may spend on the model, in proportion to its size.
ir::WorkBudget budgetFor(const ir::Model& model);

} // namespace lowerc::passes
