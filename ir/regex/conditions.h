#pragma once

#include "ir/regex/preimages.h"

namespace lowerc::ir {

/// The automaton of a condition on the placeholder, or null if the condition is not known to be regular. Regular are
/// `matches`, `contains`, `starts_with`, `sorts_before`, `is_number`, `is_integer`, equality and comparisons of
/// `length`, between constants and a term that `preimageOf` takes, and what connectives make of these. Automata are
/// cached.
SharedDfa dfaOf(const Expr& condition);

/// `expr` with `to` in place of each `from`.
Expr replaced(const Expr& expr, const Expr& from, const Expr& to);

} // namespace lowerc::ir
