// Turns what Z3 has found into numbers and strings with which a run replays.
#pragma once

#include "backends/engines/smt/machine.h"
#include "ir/semantics/state.h"

namespace lowerc::backends::smt {

/// As `Solver::canBe`, but the numbers that the firings take, and those that strings spell, are short numerals. It
/// prefers a solution in which nothing is rounded and, with `minimises`, each number in turn is as small as it can be.
bool solveInNumerals(Solver& solver, const std::vector<z3::expr>& assumptions, const std::vector<Firing>& firings,
                     bool minimises);

/// Whether strings are only copied, compared, tested and read as numbers.
bool hasPlainStrings(const ir::Model& model);

/// The trace with other strings for arguments, so that every step is possible and `last` holds at the end. Nothing if a
/// short search finds none.
std::optional<ir::Trace> withFittingStrings(const ir::Model& model, const ir::Trace& trace, const ir::Expr& last);

} // namespace lowerc::backends::smt
