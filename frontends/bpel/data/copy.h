#pragma once

#include "frontends/bpel/data/transaction.h"
#include "frontends/bpel/data/variables.h"

namespace lowerc::bpel {

/// Adds one copy of an assign to the transaction.
void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables, xml::Schemas& schemas);
/// Lets an extension write the variables that it names, or leave them.
void performExtension(const Extension& extension, Transaction& transaction, const Variables& variables,
                      xml::Schemas& schemas);

} // namespace lowerc::bpel
