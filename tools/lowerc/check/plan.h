#pragma once

#include "tools/lowerc/check/ledger.h"
#include "tools/lowerc/check/pipeline.h"

namespace lowerc::driver {

struct Decided {
  /// One for each query.
  std::vector<Result> results;
  std::optional<backends::Statistics> statistics;
};

/// Makes the attempts of the plan, in order.
Decided decide(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings,
               const OnResult& onResult = nullptr);
/// The same for a model that only serves another check.
std::vector<Result> decideQuietly(const ir::Model& model, const Options& options, const Pipeline& pipeline);

} // namespace lowerc::driver
