// What the engines make of a variable or part that has no value yet.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// Reads a variable or part, if `when` holds.
void requireValue(Piece& unit, Transaction& transaction, const Variables& variables, const ir::Place& place,
                  const ir::Expr& when = {});
/// Reads a message variable of which one part with a value is enough.
void requireSomePart(Store& variable, Transaction& transaction, const Variables& variables, const ir::Place& place,
                     const ir::Expr& when = {});
/// Reads all of a variable, to send it.
void requireWhole(Store& variable, Transaction& transaction, const Variables& variables, const ir::Place& place);

/// Gives the variable or part Oracle's tree of empty elements, if `when` holds and it has no value.
void supplyEmptyTree(Piece& unit, Transaction& transaction, const Variables& variables, const ir::Place& place,
                     const ir::Expr& when);

} // namespace lowerc::bpel
