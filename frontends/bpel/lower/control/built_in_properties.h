#pragma once

#include "frontends/bpel/lower/control/lowering.h"

#include <deque>

namespace lowerc::bpel {

/// Adds the eight properties that every process has, over all the instances.
void addBuiltInProperties(Round& round, std::deque<Lowering>& instances);

} // namespace lowerc::bpel
