// A goal counts as reached only if the reference interpreter has followed a run to it.
#pragma once

#include "backends/common/answer.h"
#include "passes/common/pass.h"

namespace lowerc::driver {

/// The positions of the query's goals that none of the answer's runs passes, once they are replayed on `original`. A
/// monitor that seeks a state is one goal. Throws an `ir::Error` if data outgrows exact arithmetic on the way.
std::vector<std::size_t> goalsWithoutWitness(const ir::Model& original, const passes::Transformed& transformed,
                                             const ir::Query& query, const backends::Answer& answer);

} // namespace lowerc::driver
