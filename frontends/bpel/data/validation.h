#pragma once

#include "frontends/bpel/data/transaction.h"

namespace lowerc::bpel {

/// Fails the transaction where the variable does not keep to its type. Exact for simple content.
void validate(Store& variable, Transaction& transaction, const ir::Place& place);

} // namespace lowerc::bpel
