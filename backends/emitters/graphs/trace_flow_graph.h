#pragma once

#include "backends/common/answer.h"
#include "ir/core/model.h"

namespace lowerc::backends {

enum class GraphStyle { Text, Dot };

/// The trace flow graph of a finite model, reduced to the alphabet of each query's monitor in turn; whole, if it has no
/// such query. Throws an `ir::Error` for a model that the flavers engine cannot take.
std::string emitTraceFlowGraph(const ir::Model& model, GraphStyle style, const Resources& resources);

} // namespace lowerc::backends
