#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// The text of a duration or deadline, which fails the transaction if it is neither.
ir::Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables);
/// The same for the duration between repetitions, which must be more than zero.
ir::Expr evaluateInterval(const Expression& interval, Transaction& transaction, const Variables& variables);

/// Whether an alarm for the constant duration or deadline `first` is due before one for `second` that is set no
/// earlier. A duration and a deadline have no order, since the time of day is not known.
bool isDueEarlier(const std::string& first, const std::string& second);

} // namespace lowerc::bpel
