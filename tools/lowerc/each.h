#pragma once

#include "tools/lowerc/options.h"
#include "tools/lowerc/reports/report.h"

#include <ostream>

namespace lowerc::driver {

/// Checks every model that the files and folders hold by itself, against the property files among them. For `match`,
/// only those properties count. A model that cannot be read leaves an error in the report, and the others go on.
Report checkEach(const Options& options, std::ostream& log);

/// Each model's results under its name.
std::string formatEach(const Report& report);
/// The services that respect the contract, and why each of the others does not.
std::string formatMatches(const Report& report);

} // namespace lowerc::driver
