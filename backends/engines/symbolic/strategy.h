#pragma once

#include "backends/engines/symbolic/evaluator.h"

namespace lowerc::backends::symbolic {

/// For a formula that holds: a strategy for each that it claims, for the states in which it does.
std::vector<Strategy> strategiesFor(const ir::Formula& formula, Evaluator& evaluator);

} // namespace lowerc::backends::symbolic
