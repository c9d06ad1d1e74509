#pragma once

#include "tests/support/expander.h"

namespace lowerc::test {

/// Adds formulas over the grammar's `{ATOM}`: `{INVARIANT}`, `{GOAL}`, `{BRANCHING}`, `{LINEAR}` and `{FAIRLY}`. With
/// the agents `a` and `b` and the `{GROUPS}` declared, there are also `{EPISTEMIC}` and `{STRATEGIC}`.
Grammar withQueries(Grammar grammar);

} // namespace lowerc::test
