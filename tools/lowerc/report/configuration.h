#pragma once

#include "backends/emitters/dot/diagram.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

/// A node for each object, in their order, and an edge for each reference.
backends::Diagram diagramOf(const std::vector<Resident>& configuration, std::string title);

} // namespace lowerc::driver
