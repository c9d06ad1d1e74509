#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Where approximations left doubt, looks among the runs that need none, with sample values for the data. Adds what it
/// finds to the results of these queries.
void searchRealRuns(const ir::Model& model, const std::vector<ir::Id>& queries, const Options& options,
                    const Pipeline& pipeline, std::vector<Result>& results);

} // namespace lowerc::driver
