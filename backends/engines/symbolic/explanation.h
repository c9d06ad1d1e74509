#pragma once

#include "backends/engines/symbolic/evaluator.h"

namespace lowerc::backends::symbolic {

/// Gives a formula that is false a run that shows as much of that as one run can, if there is any such run, and for
/// knowledge the runs that look the same. One that is true gets such a run as its witness.
void explain(const ir::Formula& formula, bool truth, Evaluator& evaluator, Answer& answer);

} // namespace lowerc::backends::symbolic
