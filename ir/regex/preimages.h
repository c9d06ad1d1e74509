#pragma once

#include "ir/regex/dfa.h"

namespace lowerc::ir {

/// Stands for the one value that a test or a term reads.
Expr placeholder(const Sort& sort);

/// The automaton that does with a string what `dfa` does with the value of `term` for that string. The term is made
/// from the placeholder and constants by `concat`, `normalize_space`, `translate`, `substring`, `substring_before` and
/// `substring_after`. Null for any other term, and if `dfa` is null.
SharedDfa preimageOf(const SharedDfa& dfa, const Expr& term);

} // namespace lowerc::ir
