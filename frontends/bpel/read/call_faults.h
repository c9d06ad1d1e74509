#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Gives each invoke of the whole process the faults of its engine, and what the fault policies do about its faults.
void addCallFaults(Reading& reading);

} // namespace lowerc::bpel
