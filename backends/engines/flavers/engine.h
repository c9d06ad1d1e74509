#pragma once

#include "backends/common/answer.h"
#include "ir/core/model.h"

namespace lowerc::backends {

struct FlaversOptions {
  Resources resources;
  /// Whether a path that does not replay adds a constraint, rather than end the analysis.
  bool refines = true;
  /// For each query, in about the time that a tuple takes to pass a node.
  std::uint64_t mostWork = std::numeric_limits<std::uint64_t>::max();
};

/// Answers the queries of a finite model by dataflow analysis. What it cannot take is unknown, with the reason.
std::vector<Answer> checkByFlavers(const ir::Model& model, const FlaversOptions& options);

} // namespace lowerc::backends
