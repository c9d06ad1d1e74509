#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <string>

namespace lowerc::backends {

struct PromelaOptions {
  /// Whether it is known that no approximate rule can fire and no bound be reached, so that neither needs a note.
  bool isExact = false;
  /// Queries that were taken from the model, and why.
  std::vector<std::pair<ir::Query, std::string>> omissions;
};

/// Why Promela has no form for the query; empty if it may have one.
std::string obstacleToPromela(const ir::Model& model, const ir::Query& query);

/// A finite model as input for SPIN 6, with never claims for each query that Promela can state, and a warning and a
/// comment for each other. Throws an `Error` that names the feature if the model is not finite, or beyond SPIN's
/// limits.
std::string emitPromela(const ir::Model& model, const PromelaOptions& options, ir::Warnings& warnings);

} // namespace lowerc::backends
