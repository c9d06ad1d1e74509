#pragma once

#include "tools/lowerc/process/console.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace lowerc::backends {
class Cluster;
}

namespace lowerc::driver {

/// Gives the first rank its cluster, for as long as the result lasts. It is called once, by the process that uses it.
using JoinCluster = std::function<std::shared_ptr<backends::Cluster>()>;

/// The whole program, or that of a cluster's first rank. Returns its exit status.
int run(const std::vector<std::string>& arguments, const Console& console, const JoinCluster& join = nullptr);

/// The program of every other rank.
void serve(backends::Cluster& cluster);

} // namespace lowerc::driver
