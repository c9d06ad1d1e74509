#pragma once

#include "backends/engines/cover/counters/pairs.h"

namespace lowerc::backends::counters {

/// Removes the largest siphon that starts empty, and with it the transitions and targets that need a token there.
/// Returns the names of the places that were removed.
std::vector<std::string> removeDeadParts(Net& net);
/// The same for the places, transitions and targets that `pairs` excludes. Places are numbered anew, in `pairs` too.
std::vector<std::string> removeDeadParts(Net& net, Pairs& pairs);

} // namespace lowerc::backends::counters
