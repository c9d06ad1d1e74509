#pragma once

#include "backends/engines/smt/machine.h"

namespace lowerc::backends::smt {

/// As `Solver::canBe`, but the numbers that the firings take, and those that strings spell, are short numerals. It
/// prefers a solution in which nothing is rounded and, with `minimises`, each number in turn is as small as it can be.
bool solveInNumerals(Solver& solver, const std::vector<z3::expr>& assumptions, const std::vector<Firing>& firings,
                     bool minimises);

} // namespace lowerc::backends::smt
