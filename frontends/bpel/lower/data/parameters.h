// IBM's parameters, each of which is a variable for one child of the element that wraps a message.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

void wrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                    const ir::Place& place);
/// A variable whose child is missing has no value afterwards.
void unwrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                      const ir::Place& place);

} // namespace lowerc::bpel
