#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Decides by cases. A uniform guess has one value throughout the model, so a query that has the same verdict for each
/// value has that verdict. `results` are those of all queries.
void decideByCases(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                   std::vector<Result>& results);

} // namespace lowerc::driver
