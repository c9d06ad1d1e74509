// Many goals would need nearly as many shortest paths. A tour instead goes greedily from each goal to the nearest other
// one, by a beam search. It keeps all the states in which it has met a goal, so that no input is fixed before it
// matters.
#include "backends/engines/symbolic/evidence.h"

namespace lowerc::backends::symbolic {
namespace {

/// The successors that are not `seen` or, if interleaving makes those a large set, the ones by a single relation.
bdd beamAfter(const Machine& machine, const bdd& states, const bdd& seen) {
  constexpr std::size_t nodesPerBit = 8;
  const bdd all = minus(machine.successors(states), seen) & machine.reachable();
  if (static_cast<std::size_t>(bdd_nodecount(all)) <= nodesPerBit * machine.encoding().stateBits().size()) {
    return all;
  }
  for (const Relation& relation : machine.relations()) {
    if (const bdd some = relation.image(states) & all; !isEmpty(some)) {
      return some;
    }
  }
  return all;
}

/// It has no states if it meets no goal.
Path tourOf(const Machine& machine, std::vector<bdd> goals) {
  constexpr int mostNodesInVain = 1'000'000;
  std::vector<bdd> layers = {machine.initial()};
  std::size_t length = 0;
  bdd seen;
  for (int nodes = 0; !goals.empty() && !isEmpty(layers.back()) && nodes < mostNodesInVain;) {
    Package::pause();
    const std::size_t met = std::erase_if(goals, [&](const bdd& goal) {
      const bdd both = layers.back() & goal;
      if (!isEmpty(both)) {
        layers.back() = both;
      }
      return !isEmpty(both);
    });
    if (met > 0) {
      length = layers.size();
    }
    nodes = met > 0 ? 0 : nodes + bdd_nodecount(layers.back());
    seen = met > 0 ? layers.back() : seen | layers.back();
    layers.push_back(beamAfter(machine, layers.back(), seen));
  }
  return length == 0 ? Path() : machine.pathThrough(layers, length, bddtrue);
}

} // namespace

std::vector<Path> pathsPassing(const Machine& machine, std::vector<bdd> goals) {
  constexpr std::size_t fewGoals = 8;
  std::vector<Path> paths;
  const auto add = [&](Path path) {
    const bdd passed = disjunction(path.states);
    std::erase_if(goals, [&](const bdd& goal) { return !isEmpty(goal & passed); });
    paths.push_back(std::move(path));
  };
  if (goals.size() > fewGoals) {
    for (Path tour = tourOf(machine, goals); !tour.states.empty(); tour = tourOf(machine, goals)) {
      add(tour);
    }
  }
  // Later goals tend to lie beyond the earlier ones.
  while (!goals.empty()) {
    add(machine.pathTo(goals.back()));
  }
  return paths;
}

} // namespace lowerc::backends::symbolic
