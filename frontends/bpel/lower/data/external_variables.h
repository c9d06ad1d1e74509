// ODE's external variables. Others may change the database at any time, so each read gives a row of unknown values.
// These functions leave any other variable alone.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// Gives the variable any row of its table.
void supplyRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place);
/// Comes before the variable is read. It fails where `when` holds and the row's keys are missing.
void fetchRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place,
              const ir::Expr& when);
/// Comes after the variable is written, if `when` holds. Inserting a row gives the keys their values.
void storeRow(const Variable& variable, Transaction& transaction, const Variables& variables, const ir::Place& place,
              const ir::Expr& when);

} // namespace lowerc::bpel
