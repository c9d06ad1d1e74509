#pragma once

#include "backends/engines/symbolic/graph.h"

namespace lowerc::backends::symbolic {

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

} // namespace lowerc::backends::symbolic
