#pragma once

#include "frontends/bpel/data/transaction.h"
#include "frontends/bpel/data/variables.h"

namespace lowerc::bpel {

/// Where `when` holds, adds an empty element or attribute for each named step of a to-spec that selects nothing.
void createMissingTarget(const Operand& target, const ir::Expr& when, Transaction& transaction,
                         const Variables& variables);

} // namespace lowerc::bpel
