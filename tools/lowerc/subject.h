#pragma once

#include "tools/lowerc/options.h"
#include "tools/lowerc/reports/report.h"

#include <ostream>

namespace lowerc::driver {

Subject subjectOf(const ir::Model& model, const Options& options, ir::Warnings& warnings);

/// Within a `catch`: what to tell the user.
std::vector<ir::Diagnostic> errorsThrown();

/// Reads the files as one model, and checks or certifies it. The report has no diagnostics yet.
Report checkSubject(const Options& given, std::ostream& log, ir::Warnings& warnings);

} // namespace lowerc::driver
