#include "backends/engines/symbolic/reachability.h"
#include "ir/core/diagnostics.h"

#include <algorithm>

namespace lowerc::backends::symbolic {

void History::add(const bdd& states) {
  if (const bdd grown = all() | states; !same(grown, all())) {
    sets_.push_back(grown);
  }
}

Path History::pathTo(const Graph& graph, bdd states) const {
  Path path;
  for (auto end = sets_.end(); end != sets_.begin();) {
    const auto first = std::partition_point(sets_.begin(), end, [&](const bdd& set) { return isEmpty(set & states); });
    if (first == end) {
      throw ir::Error(ir::code::internal, {}, "no run leads to a state that was found reachable");
    }
    path.states.push_back(graph.pick(*first & states));
    states = graph.predecessors(path.states.back(), *first);
    end = first;
  }
  std::reverse(path.states.begin(), path.states.end());
  return path;
}

} // namespace lowerc::backends::symbolic
