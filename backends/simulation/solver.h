// Finds arguments for a rule by backtracking. Parameters that share no condition are solved apart, so a message with
// many pieces costs their sum and not their product.
#pragma once

#include "ir/analysis/rules.h"
#include "ir/semantics/state.h"

#include <optional>
#include <vector>

namespace lowerc::backends {

/// The earliest of each parameter's `candidates` with which all `conditions` hold. Throws an `ir::Error` if the search
/// takes too long.
std::optional<std::vector<ir::Value>> solve(const ir::Model& model, const ir::State& state, const ir::Rule& rule,
                                            const std::vector<ir::Expr>& conditions,
                                            const std::vector<std::vector<ir::Value>>& candidates);

/// Values to try for a parameter: all of a small sort, or else those at and around what `conditions` mention.
std::vector<ir::Value> candidatesFor(const ir::Model& model, const ir::State& state, const ir::Rule& rule,
                                     ir::Id parameter, const std::vector<ir::Expr>& conditions);

} // namespace lowerc::backends
