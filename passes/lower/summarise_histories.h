#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Replaces each history by fields that keep the answers of its quantifiers, if those take only a few values from
/// outside.
Transformed summariseHistories(const ir::Model& model);

} // namespace lowerc::passes
