#pragma once

#include "tools/lowerc/page/markup.h"
#include "tools/lowerc/process/workers.h"

namespace lowerc::driver {

/// An SVG for each graph, by Graphviz's `dot`. Throws an `ir::Error` if that is missing, fails, or would keep the
/// page itself from being written within the limits.
std::vector<Markup> layOut(const std::vector<std::string>& graphs, const Limits& limits);

} // namespace lowerc::driver
