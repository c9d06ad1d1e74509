#pragma once

#include "backends/cover/counters/net.h"

namespace lowerc::backends::counters {

/// Removes the largest siphon that starts empty, and with it the transitions and targets that need a token there.
/// Returns the names of the places that were removed.
std::vector<std::string> removeDeadParts(Net& net);

} // namespace lowerc::backends::counters
