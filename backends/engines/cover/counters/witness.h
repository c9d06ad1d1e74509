#pragma once

#include "backends/engines/cover/counters/search.h"

namespace lowerc::backends::counters {

/// The path as a run of the model, without steps and starting tokens that it can plainly do without.
ir::Trace traceOf(const ir::Model& model, const Net& net, Path path);

} // namespace lowerc::backends::counters
