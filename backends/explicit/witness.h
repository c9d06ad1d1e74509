#pragma once

#include "backends/answer.h"
#include "backends/explicit/labelling.h"

namespace lowerc::backends {

/// Gives a violated `formula` the shortest run that shows as much of the violation as one run can, if there is any
/// such run, and for knowledge the runs that look the same.
void explainViolation(const ir::Expr& formula, const Search& search, const Graph& graph, Labelling& labelling,
                      Answer& answer);

} // namespace lowerc::backends
