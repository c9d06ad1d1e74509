#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// A graph for each monitor that the user has asked about, or else the whole one.
std::string emitTraceFlowGraphs(const Translation& task);
/// The same for Graphviz. A model whose objects come and go gets its start, its patterns and its violations instead.
std::string emitDot(const Translation& task);

} // namespace lowerc::backends
