#pragma once

#include "frontends/bpel/data/transaction.h"
#include "frontends/bpel/data/variables.h"

namespace lowerc::bpel {

/// Makes what the engine, or the copy itself, makes of a target that is not there. `happens` is that the copy is not
/// skipped.
void createMissingTarget(const Copy& copy, const ir::Expr& happens, Transaction& transaction,
                         const Variables& variables);
/// Whether the source must be taken before the target is made.
bool readsItsTarget(const Copy& copy);
/// Whether making the target can change anything.
bool mayCreateTarget(const Copy& copy, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
