#pragma once

#include "tools/lowerc/page/markup.h"

namespace lowerc::driver {

/// An SVG for each graph, by Graphviz's `dot`. Throws an `ir::Error` if that is missing, fails or takes too long.
std::vector<Markup> layOut(const std::vector<std::string>& graphs);

} // namespace lowerc::driver
