#pragma once

#include "ir/analysis/fresh_names.h"

namespace lowerc::passes {

/// Replaces each assumption that has parameters by ones that have none, and together exclude the same runs. `model`
/// starts as a copy of the one that `fresh` is about, and gains only events. Throws if that cannot be done.
void expandAssumptions(ir::Model& model, const ir::FreshNames& fresh);

} // namespace lowerc::passes
