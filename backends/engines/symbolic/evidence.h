// What an answer comes with: the runs and strategies that show it.
#pragma once

#include "backends/engines/symbolic/evaluator.h"
#include "backends/engines/symbolic/machine.h"

namespace lowerc::backends::symbolic {

/// Gives a formula that is false a run that shows as much of that as one run can, if there is any such run, and for
/// knowledge the runs that look the same. One that is true gets such a run as its witness.
void explain(const ir::Formula& formula, bool truth, Evaluator& evaluator, Answer& answer);

/// For a formula that holds: a strategy for each that it claims, for the states in which it does.
std::vector<Strategy> strategiesFor(const ir::Formula& formula, Evaluator& evaluator);

/// Paths from initial states that together pass all these sets, which must be reachable. They need not be short.
std::vector<Path> pathsPassing(const Machine& machine, std::vector<bdd> goals);

} // namespace lowerc::backends::symbolic
