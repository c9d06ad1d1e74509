#pragma once

#include "tools/lowerc/report/gate.h"

namespace lowerc::driver {

/// SARIF 2.1.0, with one result for each alert and its trace as a code flow.
std::string formatSarif(Report report, Status status, bool hasBaseline);

} // namespace lowerc::driver
