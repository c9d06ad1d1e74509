// The steps of the lowering, in the order in which they run.
#pragma once

#include "frontends/session/lower/terms.h"

namespace lowerc::session {

/// The initial configuration, and the rules by which agents arrive.
void lowerStart(System& system);
/// The shared actions.
void lowerProtocols(System& system);
/// The agents' own moves, and the rules that serve their requests.
void lowerArchetypes(System& system);
/// Patterns and walls.
void lowerProperties(System& system);

/// Adds the rule once for each state that the arrow leaves, with the move of `mover`.
void addTransitions(System& system, const StateMachine& machine, const Arrow& arrow, const ir::Expr& mover,
                    const ir::Rule& rule);
/// Warns of each state to which no arrows lead from the first, or from where the initial configuration has an object.
void warnOfUnreached(const System& system, const StateMachine& machine, const Names& states,
                     const std::vector<const Arrow*>& arrows);
/// That the object is at one of the states, or anywhere if there is none.
ir::Expr isAtOneOf(const StateMachine& machine, const ir::Expr& object, const Names& states);

} // namespace lowerc::session
