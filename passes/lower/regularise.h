#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Replaces each question whether a frame of some classes is on the stack by a flag.
Transformed regularise(const ir::Model& model);
/// Whether the model asks such a question.
bool asksForFrames(const ir::Model& model);

} // namespace lowerc::passes
