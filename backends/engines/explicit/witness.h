#pragma once

#include "backends/common/answer.h"
#include "backends/engines/explicit/labelling.h"

namespace lowerc::backends {

/// Gives a formula that is false the shortest run that shows as much of that as one run can, if there is any such run,
/// and for knowledge the runs that look the same. One that is true gets such a run as its witness.
void explain(const ir::Formula& formula, bool truth, const Search& search, const Graph& graph, Labelling& labelling,
             Answer& answer);

} // namespace lowerc::backends
