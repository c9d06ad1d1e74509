#pragma once

#include "backends/engines/symbolic/relation.h"

namespace lowerc::backends::symbolic {

/// The states that any sequence of these relations leads to.
bdd saturate(const std::vector<Relation>& relations, bdd states);

} // namespace lowerc::backends::symbolic
