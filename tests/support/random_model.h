#pragma once

#include "ir/value.h"

#include <string>
#include <vector>

namespace lowerc::test {

/// A small finite model in `.lir`, with agents, references, choices, monitors and queries of every kind.
std::string randomFiniteModel(unsigned seed);
/// For such a model: LTL, CTL* and formulas under fairness.
std::string randomQueriesOverRuns(unsigned seed);

/// A small model that copies, compares and counts integers or strings. With `beyondExact` it also orders its inputs
/// against one another.
std::string randomDataModel(unsigned seed, bool beyondExact);
/// Enough values for the reference interpreter to see all that such a model can do.
std::vector<ir::Value> randomDataSamples();

} // namespace lowerc::test
