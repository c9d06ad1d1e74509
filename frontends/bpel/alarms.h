#pragma once

#include "frontends/bpel/round.h"

namespace lowerc::bpel {

/// Evaluates the duration or deadline of a wait or alarm, for its faults alone: time is not modelled.
void evaluateAlarm(const Branch& alarm, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
