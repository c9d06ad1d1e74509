#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Is told the result for the query at a position as soon as that is safe to report, should the check be cut short.
using OnResult = std::function<void(std::size_t, Result)>;

/// Gives `report` a result for each query of the model, and statistics.
void check(ir::Model model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings, Report& report,
           const OnResult& onResult);

/// A result for each query, and no warnings about what they mean.
std::vector<Result> decideQueries(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                                  ir::Warnings& warnings, std::optional<backends::Statistics>& statistics,
                                  const OnResult& onResult = nullptr);

} // namespace lowerc::driver
