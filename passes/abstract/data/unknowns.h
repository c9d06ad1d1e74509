// What the pass does about approximate parameters, which stand for a value that is not known.
#pragma once

#include "passes/abstract/data/domains.h"

namespace lowerc::passes {

/// An unknown value may fail its constraint, or leave a range, and then there is no step. Once it is given only values
/// that fit, the rule itself has to say so, or slicing would take it for exact where the value is never read. The
/// parameters from `firstGuess` on guess a result, and the conjuncts of `certain` cannot fail.
void markWhereUnknownsMayNotFit(ir::Rule& rule, ir::Id firstGuess, const ir::Expr& certain);

/// An unknown `g` that is only read as `if valid(g) then g else example` becomes an unknown that is valid. Returns
/// what that adds to the guard.
ir::Expr constrainUnknowns(ir::Rule& rule);

/// Of the values of an unknown that give the same rule when they are put in its place, only the first is kept.
void dropAlikeUnknowns(const ir::Model& model, DataCells& cells, std::vector<Domain>& domains);

/// Where the unknowns in the guard have too many combinations, the guard stops reading some of them. It then holds at
/// least wherever it did for some of their values, and the rule is marked approximate.
void limitUnknownsInGuard(const ir::Model& model, ir::Rule& rule);

/// An unknown that the rule does not read is given one value, and is no longer approximate.
void settleUnreadUnknowns(ir::Rule& rule);

} // namespace lowerc::passes
