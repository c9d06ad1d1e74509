#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::bpel {

/// Processes, each of which may be a composite, become one model with its built-in properties.
frontends::Frontend frontend();

} // namespace lowerc::bpel
