// Reports for programs.
#pragma once

#include "tools/lowerc/report/gate.h"

namespace lowerc::driver {

/// That of `docs/report.schema.json`.
inline constexpr int schemaVersion = 1;

std::string formatJson(const Report& report);
/// SARIF 2.1.0, with one result for each alert and its trace as a code flow.
std::string formatSarif(Report report, Status status, bool hasBaseline);

} // namespace lowerc::driver
