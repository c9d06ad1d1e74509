// Changes to a model that several passes make.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

using ExprChange = std::function<ir::Expr(const ir::Expr&)>;

/// Passes every node of every expression through `change`.
void rewriteNodes(ir::Model& model, const ExprChange& change);

/// No rule may move to or from a location that goes, and no object start there.
void keepLocations(ir::Model& model, const std::vector<std::vector<bool>>& kept);
/// The model with only these rules, and the way back.
Transformed keepRules(ir::Model model, const std::vector<bool>& kept);

/// The result, or else the finite model as it was if folding has made a constant too large for the finite engines.
Transformed ifStillFinite(const ir::Model& model, Transformed result);

} // namespace lowerc::passes
