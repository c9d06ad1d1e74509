#pragma once

#include "ir/regex/dfa.h"
#include "passes/abstract/data/number_tests.h"

namespace lowerc::passes {

/// The outcome of `numeralSorter` for a numeral with an exponent, whose size no automaton can tell.
inline constexpr int hasExponent = -1;

/// An automaton that has the same outcome for two strings only if the tests agree on their `to_number`, provided that
/// remainders are taken of whole numbers. Null if a cut has no numeral.
ir::SharedDfa numeralSorter(const NumberTests& tests);

} // namespace lowerc::passes
