#pragma once

#include "backends/common/cluster.h"

#include <memory>
#include <optional>
#include <string>

namespace lowerc::backends {

/// This process's rank, if mpirun has started it as one of several.
std::optional<unsigned> launchedRank();

/// Joins the others, through the module beside the program. Throws an `Error` if that cannot be loaded.
std::unique_ptr<Cluster> joinCluster(const char* program);

/// Whether all ranks have this text. All must ask.
bool isUnanimous(Cluster& cluster, const std::string& text);

} // namespace lowerc::backends
