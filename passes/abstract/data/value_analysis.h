#pragma once

#include "passes/abstract/data/value_set.h"

namespace lowerc::passes {

/// For each field of an unbounded sort, the values that it can ever hold. A field that is computed from constants
/// alone, like a loop counter, gets a finite set.
std::vector<ValueSet> analyseValues(const ir::Model& model);

/// The values of a parameter, if its rule lists them.
ValueSet listedValues(const ir::Rule& rule, const ir::Expr& parameter);

} // namespace lowerc::passes
