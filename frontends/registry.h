#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::frontends {

/// Every language, in the order in which messages list them. The first also takes the files that no other claims.
std::vector<Frontend>& registry();

} // namespace lowerc::frontends
