// Ways to find the reachable states where the layers of a breadth-first search would grow large.
#pragma once

#include "backends/engines/symbolic/graph.h"
#include "backends/engines/symbolic/transitions.h"

namespace lowerc::backends::symbolic {

/// The states that any sequence of these relations leads to.
bdd saturate(const std::vector<Relation>& relations, bdd states);

/// The growing sets of a search that is not breadth first, from which runs can still be read off.
class History {
public:
  explicit History(const bdd& initial) : sets_{initial} {}

  const bdd& all() const { return sets_.back(); }
  /// Each of the states must have a predecessor among those so far.
  void add(const bdd& states);
  /// From an initial state to the one of these that was found first. It need not be a shortest path.
  Path pathTo(const Graph& graph, bdd states) const;

private:
  std::vector<bdd> sets_;
};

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

/// An input of the transition with enough values to guide a search, if there is one.
std::optional<ir::Expr> guideOf(const Encoding& encoding, const Transition& transition);
/// The states that the transition leads to from these, in any number of steps. A `history` gets them too, and says that
/// the model is one long program.
bdd closeWithGuidance(const Encoding& encoding, const Constraints& transition, const ir::Expr& guide, bdd states,
                      History* history);

} // namespace lowerc::backends::symbolic
