// What the driver asks of the smt engine.
#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Why `auto` starts with the smt engine; empty if it does not.
std::string whySmt(const ir::Model& model);
/// Whether the other engines can be exact about all of the model's histories.
bool canSummarise(const ir::Model& model);

/// A result for each of the queries.
std::vector<Result> decideBySmt(const ir::Model& model, const std::vector<ir::Id>& queries, const Options& options,
                                const Pipeline& pipeline);

/// Judges an answer about a model with abstract data again, with real values solved for in each of its traces.
Result withSolvedValues(const Prepared& prepared, ir::Id index, const backends::Answer& answer, const Options& options);

/// The result of a brief attempt at induction on the real data, where the model is small enough for one.
std::optional<Result> provedOnRealData(const ir::Model& model, ir::Id query, const Options& options,
                                       const Pipeline& pipeline);

} // namespace lowerc::driver
