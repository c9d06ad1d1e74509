// The file that `check --certificate` writes and `certify` reads. docs/cover.md gives its format.
#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// The proofs that the results have. Warns of each property that holds without one.
std::string formatCertificate(Report& report);

/// A property holds if the certificate has a sound proof of it, and is unknown otherwise.
std::vector<Result> certify(const ir::Model& model, const Options& options, const Pipeline& pipeline);

} // namespace lowerc::driver
