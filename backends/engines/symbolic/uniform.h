#pragma once

#include "backends/engines/symbolic/game.h"

namespace lowerc::backends::symbolic {

/// The states for which some strategy wins in all that the coalition cannot tell from them, with each member choosing
/// by what it sees now.
struct UniformWins {
  bdd states;
  /// Each strategy that was found, with the states from which it is to be played.
  std::vector<std::pair<bdd, Game::Moves>> strategies;
};

/// Looks only for those among `wanted`.
UniformWins solveUniformly(const Game& game, const Game::Objective& objective, const bdd& wanted);

} // namespace lowerc::backends::symbolic
