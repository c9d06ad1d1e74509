// What a target language cannot take, and where a translation differs from its source.
#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Throws an `Error` that names the feature, unless the model can be flattened.
void requireFinite(const ir::Model& model, const std::string& language);
/// Whether a short search shows that no approximate rule of the finite model can fire, and no bound be reached.
bool isSoonSeenToBeExact(const ir::Model& model, const Resources& resources);

/// For targets that have no doubles: the node with the exact operator in place of one in doubles.
ir::Expr unrounded(const ir::Expr& node);
/// For those too, each with its reason: the approximate rules and the bounds, and then the first place where rounding
/// may change a result.
std::vector<std::pair<ir::Place, std::string>> differencesFromSource(const ir::Model& model);

} // namespace lowerc::backends
