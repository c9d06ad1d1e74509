#pragma once

#include "frontends/bpel/transaction.h"
#include "frontends/bpel/variables.h"

namespace lowerc::bpel {

/// Adds one `<copy>` to a transaction, with the standard faults that it can raise (WS-BPEL 2.0, section 8.4).
void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables, xml::Schemas& schemas);

} // namespace lowerc::bpel
