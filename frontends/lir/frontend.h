#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::lir {

/// The text form of the IR.
frontends::Frontend frontend();

} // namespace lowerc::lir
