// The assumption that partners send some of what their schemas call optional.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Applies `assumed`, and the `lowerc-assume-present` comments of the process, which has been read. Each is `all`, or
/// the end of a path. `all` leaves out what a condition tests for, since the process then knows that it may be missing.
void assumePresent(Reading& reading, std::vector<std::string> assumed);

} // namespace lowerc::bpel
