#pragma once

#include "backends/engines/symbolic/machine.h"

namespace lowerc::backends::symbolic {

/// Paths from initial states that together pass all these sets, which must be reachable. They need not be short.
std::vector<Path> pathsPassing(const Machine& machine, std::vector<bdd> goals);

} // namespace lowerc::backends::symbolic
