#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// Adds one operation to the transaction.
void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables);
/// Copies between a variable and a part, as `fromPart` and `toPart` do.
void copyPiece(Piece& target, Piece& source, Transaction& transaction, xml::Schemas& schemas, const ir::Place& place);
/// Lets an extension write the variables that it names, or leave them.
void performExtension(const Extension& extension, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
