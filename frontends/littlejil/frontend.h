#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::jil {

/// Modules and packages make one process together.
frontends::Frontend frontend();

} // namespace lowerc::jil
