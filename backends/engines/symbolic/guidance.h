#pragma once

#include "backends/engines/symbolic/history.h"
#include "backends/engines/symbolic/transitions.h"

namespace lowerc::backends::symbolic {

/// An input of the transition with enough values to guide a search, if there is one.
std::optional<ir::Expr> guideOf(const Encoding& encoding, const Transition& transition);
/// The states that the transition leads to from these, in any number of steps. A `history` gets them too, and says that
/// the model is one long program.
bdd closeWithGuidance(const Encoding& encoding, const Constraints& transition, const ir::Expr& guide, bdd states,
                      History* history);

} // namespace lowerc::backends::symbolic
