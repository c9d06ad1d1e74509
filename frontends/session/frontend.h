#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::session {

/// A session system has a query for each of its patterns and walls.
frontends::Frontend frontend();

} // namespace lowerc::session
