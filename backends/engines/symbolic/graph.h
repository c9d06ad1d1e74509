#pragma once

#include "backends/engines/symbolic/package.h"

namespace lowerc::backends::symbolic {

/// Single states, each a successor of the one before.
struct Path {
  std::vector<bdd> states;
  /// If it is endless: the earlier position of its last state.
  std::optional<std::size_t> loopStart;
};

/// Fixpoints and paths over any edges between sets of states.
class Graph {
public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  virtual ~Graph() = default;

  virtual bdd successors(const bdd& states) const = 0;
  virtual bdd predecessors(const bdd& targets, const bdd& among) const = 0;
  /// One state of a set that is not empty.
  virtual bdd pick(const bdd& states) const = 0;

  /// A set with every state that is on a cycle, if that is known without a search.
  virtual bdd mayRecur() const { return bddtrue; }

  /// The states from which a path within `hold` leads to `goal`.
  virtual bdd until(const bdd& hold, const bdd& goal) const;
  /// Those with an endless path within `hold` that meets each condition again and again.
  bdd always(const bdd& hold, const std::vector<bdd>& conditions) const;

  /// A shortest one whose states before the last are in `hold`. It has no states if there is none.
  Path path(const bdd& from, const bdd& hold, const bdd& to) const;
  /// A fair and endless one from a state of `from`, within what `always` has given.
  Path lasso(const bdd& from, const bdd& region, const std::vector<bdd>& conditions) const;

  /// A path through the first `count` of the sets that ends in `to`. Each set's states have a predecessor in the last.
  Path pathThrough(const std::vector<bdd>& layers, std::size_t count, const bdd& to) const;

private:
  /// Some of the states with an endless path within the set, and all that are on a cycle.
  bdd core(bdd states, bool& isAll) const;
};

/// Continues a path with one that starts in its last state.
void extend(Path& path, const Path& rest);

} // namespace lowerc::backends::symbolic
