// Automata for conditions and terms over one string.
#pragma once

#include "ir/regex/dfa.h"

namespace lowerc::ir {

/// The automaton of a condition on the placeholder, or null if the condition is not known to be regular. Regular are
/// `matches`, `contains`, `starts_with`, `sorts_before`, `is_number`, `is_integer`, equality and comparisons of
/// `length`, between constants and a term that `preimageOf` takes, and what connectives make of these. Automata are
/// cached.
SharedDfa dfaOf(const Expr& condition);

/// `expr` with `to` in place of each `from`.
Expr replaced(const Expr& expr, const Expr& from, const Expr& to);

/// Stands for the one value that a test or a term reads.
Expr placeholder(const Sort& sort);

/// The automaton that does with a string what `dfa` does with the value of `term` for that string. The term is made
/// from the placeholder and constants by `concat`, `normalize_space`, `translate`, `substring`, `substring_before` and
/// `substring_after`. Null for any other term, and if `dfa` is null.
SharedDfa preimageOf(const SharedDfa& dfa, const Expr& term);

} // namespace lowerc::ir
