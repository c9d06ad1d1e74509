// Changes to a model that several passes make.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Passes every node of every expression through `change`.
void rewriteNodes(ir::Model& model, const std::function<ir::Expr(const ir::Expr&)>& change);

/// Changes where objects start and rules move them. `newIds` has a location for each location of each class.
void relocate(ir::Model& model, const std::vector<std::vector<ir::Id>>& newIds);
/// No rule may move to or from a location that goes, and no object start there.
void keepLocations(ir::Model& model, const std::vector<std::vector<bool>>& kept);
/// The model with only these rules, and the way back.
Transformed keepRules(ir::Model model, const std::vector<bool>& kept);

/// For each rule, the parameters that a pass has dropped: by their former positions, a value for each.
using DroppedArguments = std::vector<std::map<ir::Id, ir::Value>>;
ir::Trace withArguments(ir::Trace trace, const DroppedArguments& dropped);

/// The result, or else the finite model as it was if folding has made a constant too large for the finite engines.
Transformed ifStillFinite(const ir::Model& model, Transformed result);

} // namespace lowerc::passes
