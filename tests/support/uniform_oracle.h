#pragma once

#include "ir/semantics/state.h"

#include <functional>
#include <vector>

namespace lowerc::test {

/// For each state and each of its steps, whether a strategy lets it be taken.
using PlayedSteps = std::vector<std::vector<bool>>;

/// Calls `see` with each way for the members to choose alike in states that look alike. Returns false, without doing
/// so, if there are too many, if `Environment` or a shared choice has a part in them, or if a member cannot make the
/// same proposals in states that look alike.
bool forEachUniformStrategy(const ir::Model& model, const std::vector<ir::State>& states,
                            const std::vector<std::vector<ir::Step>>& steps, const std::vector<ir::Id>& members,
                            const std::function<void(const PlayedSteps&)>& see);

} // namespace lowerc::test
