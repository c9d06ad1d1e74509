// Patterns for people and for the checker.
#pragma once

#include "backends/emitters/dot/diagram.h"
#include "backends/engines/cover/graphs/pattern.h"

namespace lowerc::backends::graphs {

/// The condition that holds in just the pattern's states.
ir::Expr conditionOf(const Schema& schema, const Pattern& pattern);
Diagram diagramOf(const Schema& schema, const Pattern& pattern);

} // namespace lowerc::backends::graphs
