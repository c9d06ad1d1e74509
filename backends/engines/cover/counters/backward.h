#pragma once

#include "backends/engines/cover/counters/pairs.h"
#include "backends/engines/cover/counters/search.h"

namespace lowerc::backends::counters {

std::unique_ptr<Search> backwardSearch(const Net& net, const StateEquation& equation, const Pairs& pairs);

} // namespace lowerc::backends::counters
