#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// That of `docs/report.schema.json`.
inline constexpr int schemaVersion = 1;

std::string formatJson(const Report& report);
/// File names are the only text that need not be UTF-8.
std::string asUtf8(const std::string& text);

} // namespace lowerc::driver
