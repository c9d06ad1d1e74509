#pragma once

#include "frontends/littlejil/read/syntax.h"

namespace lowerc::jil {

/// Text that is not understood gives a condition of the kind `Unknown`.
Condition readCondition(const std::string& text);

} // namespace lowerc::jil
