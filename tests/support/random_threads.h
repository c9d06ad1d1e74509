#pragma once

#include "tests/support/random_model.h"

namespace lowerc::test {

/// A model of the family `Threads`, `Agents` or `Frames`.
std::string threadsModel(Family family, unsigned seed);

} // namespace lowerc::test
