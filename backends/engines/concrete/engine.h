#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Looks for deadlocks, violations, broken invariants and goals among the runs that boundary values give, without the
/// approximate rules. Its unit of work is a field that is copied. With a limit on work, it only tries to meet every
/// run.
Engine concreteEngine();

} // namespace lowerc::backends
