#pragma once

#include "frontends/bpel/lower/control/partners.h"

namespace lowerc::bpel {

/// Adds the queues between the given processes, and the environment's rules that carry requests and replies.
void addQueues(Round& round, const std::vector<const Partners*>& instances);

} // namespace lowerc::bpel
