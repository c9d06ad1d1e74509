#pragma once

#include "backends/engines/symbolic/history.h"
#include "backends/engines/symbolic/transitions.h"

namespace lowerc::backends::symbolic {

/// The relations of an interleaved model, applied one after another in the order of its control flow.
class Chain {
public:
  /// There is one relation for each transition.
  Chain(const FlatModel& flat, const std::vector<Relation>& relations);

  /// Adds the states that any steps lead to.
  void close(History& history) const;
  /// The states from which a path within `hold` leads to `goal`. All of them must be `reachable`. A product with an
  /// automaton passes the targets of each step through `rewind` first.
  bdd until(const bdd& hold, bdd goal, const bdd& reachable, const std::function<bdd(const bdd&)>& rewind) const;
  /// The states with a step that the control flow may come back to.
  bdd sourcesInLoops(const bdd& reachable) const;

private:
  const FlatModel& flat_;
  const std::vector<Relation>& relations_;
  /// Positions of relations; some occur several times.
  std::vector<ir::Id> order_;
  /// For each relation, the reachable states that it leads to, once they have been needed.
  mutable std::vector<bdd> targets_;
};

} // namespace lowerc::backends::symbolic
