#pragma once

#include "ir/core/model.h"

namespace lowerc::driver {

/// Whether the model takes numbers as input, and counts up to a number that is no constant or adds such numbers up.
/// Finite data is then slow to make, and leaves doubt.
bool countsOnInput(const ir::Model& model);

} // namespace lowerc::driver
