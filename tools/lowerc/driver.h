#pragma once

#include "tools/lowerc/console.h"

#include <string>
#include <vector>

namespace lowerc::backends {
class Cluster;
}

namespace lowerc::driver {

/// The whole program. Returns its exit status. With a `cluster`, all its ranks must call this, and the first reports.
int run(const std::vector<std::string>& arguments, const Console& console, backends::Cluster* cluster = nullptr);

} // namespace lowerc::driver
