#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Reads Oracle's `exec`, whose Java reaches variables only through `getVariableData` and `setVariableData`. The code
/// may change what either names, and may fault.
void readJavaCode(Reading& reading, const xml::Node& exec, Activity& activity);

} // namespace lowerc::bpel
