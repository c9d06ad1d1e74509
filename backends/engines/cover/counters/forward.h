#pragma once

#include "backends/engines/cover/counters/guides.h"
#include "backends/engines/cover/counters/search.h"

namespace lowerc::backends::counters {

std::unique_ptr<Search> forwardSearch(const Net& net, std::unique_ptr<Guide> guide);

} // namespace lowerc::backends::counters
