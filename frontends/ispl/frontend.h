#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::ispl {

/// An interpreted system becomes one rule, for which each agent chooses an action.
frontends::Frontend frontend();

} // namespace lowerc::ispl
