#pragma once

#include "ir/core/model.h"

#include <cstdint>
#include <vector>

namespace lowerc::passes {

inline constexpr std::int64_t unboundedFirings = INT32_MAX;

/// For each rule, a bound on how often it fires in one run, or `unboundedFirings`.
std::vector<std::int64_t> firingBounds(const ir::Model& model);

} // namespace lowerc::passes
