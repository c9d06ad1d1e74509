#pragma once

#include "ir/semantics/state.h"

#include <random>

namespace lowerc::backends {

/// An initial state, with random values in its arbitrary fields. Throws an `ir::Error` if none is found.
ir::State chooseStart(const ir::Model& model, std::mt19937_64& random);

} // namespace lowerc::backends
