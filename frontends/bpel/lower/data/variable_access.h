// What an engine does when a variable is used that has no value yet, or whose value is in a database.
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

// These are for ODE's external variables, and leave any other alone.

/// Gives the variable any row of its table.
void supplyRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place);
/// Comes before the variable is read. It fails where `when` holds and the row's keys are missing.
void fetchRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place,
              const ir::Expr& when);
/// Comes after the variable is written, if `when` holds. Inserting a row gives the keys their values.
void storeRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place,
              const ir::Expr& when);

} // namespace lowerc::bpel
