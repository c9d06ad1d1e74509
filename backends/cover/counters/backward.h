#pragma once

#include "backends/cover/counters/search.h"

namespace lowerc::backends::counters {

std::unique_ptr<Search> backwardSearch(const Net& net, const StateEquation& equation);

} // namespace lowerc::backends::counters
