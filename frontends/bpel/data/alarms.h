#pragma once

#include "frontends/bpel/data/transaction.h"
#include "frontends/bpel/data/variables.h"

namespace lowerc::bpel {

/// The text of a duration or deadline, which fails the transaction if it is neither.
ir::Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
