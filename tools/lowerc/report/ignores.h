// `<!-- lowerc-ignore NAME: reason -->`
#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Accepts the alerts that comments in the sources speak of. Warns of a comment that is malformed, or that names a
/// property and accepts nothing.
void applyIgnoreComments(Report& report);

} // namespace lowerc::driver
