// Ways to narrow a model before the passes proper.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// The model with only these queries, and only the predicates and monitors that they, the rules or assumptions use.
ir::Model selectQueries(const ir::Model& model, const std::vector<ir::Id>& queries);

void dropUnusedPredicates(ir::Model& model);

/// Disables every approximate rule. What remains are real runs, but not all of them.
ir::Model withoutApproximateRules(ir::Model model);

} // namespace lowerc::passes
