#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Replaces unbounded numbers and strings by finitely many of their values, so that traces carry real data.
/// Exact for data that is computed from constants alone, or only copied, tested for equality and ordered against
/// constants. Any other result is guessed by a parameter that is marked approximate.
Transformed abstractData(const ir::Model& model);

/// The same, but tests that would be guessed are made on sample values. With the approximate rules removed, every run
/// of the result is a run of the model.
Transformed sampleData(const ir::Model& model);

} // namespace lowerc::passes
