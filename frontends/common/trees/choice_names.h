// The names that XML data give to their presence bits and lengths.
#pragma once

#include "ir/core/model.h"

namespace lowerc::xml {

/// Users write `x?` for whether `x` is there, and `count(x)` for how often. Fields and choices are named so, as are
/// all copies of them, and this declares what they are once the model is complete.
void declarePresenceAndLengths(ir::Model& model);

} // namespace lowerc::xml
