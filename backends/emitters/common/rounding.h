// For targets that have no doubles.
#pragma once

#include "ir/core/model.h"

namespace lowerc::backends {

inline constexpr const char* droppedRounding = "numbers are exact, where the source rounds them to doubles";

/// The node with the exact operator in place of one in doubles.
ir::Expr unrounded(const ir::Expr& node);
/// The first place where rounding to doubles may change a result.
std::optional<ir::Place> placeOfRounding(const ir::Model& model);

} // namespace lowerc::backends
