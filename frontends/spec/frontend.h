#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::spec {

/// A net in mist's format becomes one object with an integer field for each counter, and the query
/// `target-unreachable`.
frontends::Frontend frontend();

} // namespace lowerc::spec
