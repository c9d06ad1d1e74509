#pragma once

#include "ir/core/formula.h"

#include <functional>
#include <vector>

namespace lowerc::test {

/// For each state of a graph, whether a run from it satisfies the formula and meets each condition again and again.
/// `label` says where a formula about a state holds.
std::vector<bool> startsFairRun(const std::vector<std::vector<std::size_t>>& successors,
                                const std::vector<std::vector<bool>>& conditions, const ir::Formula& formula,
                                const std::function<std::vector<bool>(const ir::Formula&)>& label);

} // namespace lowerc::test
