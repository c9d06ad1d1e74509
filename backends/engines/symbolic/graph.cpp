// Fair cycles by the fixpoint of Emerson and Lei, and runs through them as Clarke, Grumberg, McMillan and Zhao find
// them.
#include "backends/engines/symbolic/graph.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

void extend(Path& path, const Path& rest) {
  const std::size_t offset = path.states.empty() ? 0 : path.states.size() - 1;
  path.states.resize(offset);
  llvm::append_range(path.states, rest.states);
  path.loopStart = rest.loopStart ? std::optional(offset + *rest.loopStart) : std::nullopt;
}

bdd Graph::until(const bdd& hold, const bdd& goal) const {
  bdd found = goal;
  for (bdd frontier = goal; !isEmpty(frontier); found |= frontier) {
    Package::pause();
    frontier = predecessors(frontier, hold) - found;
  }
  return found;
}

/// Removes the states without a successor until there are none, and those without a predecessor where they are far
/// simpler. In that case it clears `isAll`.
bdd Graph::core(bdd states, bool& isAll) const {
  constexpr int smallShare = 8;
  constexpr int roundsBeforeLookingAhead = 2;
  const int size = bdd_nodecount(states);
  const auto isSmall = [](const bdd& set, int whole) { return bdd_nodecount(set) * smallShare < whole; };
  bdd lost = states - predecessors(states, states);
  for (int round = 0; !isEmpty(lost); ++round) {
    Package::pause();
    if (round == roundsBeforeLookingAhead && !isSmall(lost, size)) {
      const int harder = bdd_nodecount(lost);
      for (bdd first = states - successors(states); !isEmpty(first) && isSmall(first, harder); isAll = false) {
        Package::pause();
        states -= first;
        const bdd atRisk = successors(first) & states;
        first = atRisk - successors(predecessors(atRisk, states));
      }
      lost &= states;
    }
    states -= lost;
    if (isSmall(lost, size)) {
      const bdd atRisk = predecessors(lost, states);
      lost = atRisk - predecessors(successors(atRisk) & states, atRisk);
    } else {
      lost = states - predecessors(states, states);
    }
  }
  return states;
}

bdd Graph::always(const bdd& hold, const std::vector<bdd>& conditions) const {
  bool isAll = isFull(mayRecur());
  bdd region = core(hold & mayRecur(), isAll);
  for (std::size_t index = 0, settled = 0; settled < conditions.size(); index = (index + 1) % conditions.size()) {
    const bdd reaching = until(region, region & conditions[index]);
    const bool isKept = same(reaching, region);
    settled = isKept ? settled + 1 : 0;
    if (!isKept) {
      region = core(reaching, isAll);
    }
  }
  return isAll ? region : until(hold, region);
}

Path Graph::pathThrough(const std::vector<bdd>& layers, std::size_t count, const bdd& to) const {
  Path found{std::vector<bdd>(count)};
  found.states.back() = pick(layers[count - 1] & to);
  for (std::size_t index = count - 1; index > 0; --index) {
    found.states[index - 1] = pick(predecessors(found.states[index], layers[index - 1]));
  }
  return found;
}

Path Graph::path(const bdd& from, const bdd& hold, const bdd& to) const {
  std::vector<bdd> layers = {from};
  for (bdd seen = from; isEmpty(layers.back() & to); seen |= layers.back()) {
    Package::pause();
    layers.back() &= hold;
    if (isEmpty(layers.back())) {
      return {};
    }
    layers.push_back(successors(layers.back()) - seen);
  }
  return pathThrough(layers, layers.size(), to);
}

Path Graph::lasso(const bdd& from, const bdd& region, const std::vector<bdd>& conditions) const {
  Path run{{pick(from & region)}};
  bool isAll = false;
  const bdd recurring = isFull(mayRecur()) ? bddtrue : core(region & mayRecur(), isAll);
  while (true) {
    // No search could find a way back to these.
    while (isEmpty(run.states.back() & recurring)) {
      run.states.push_back(pick(successors(run.states.back()) & region));
    }
    const std::size_t start = run.states.size() - 1;
    for (const bdd& condition : conditions) {
      const auto meets = [&](const bdd& state) { return !isEmpty(state & condition); };
      if (llvm::none_of(llvm::drop_begin(run.states, start), meets)) {
        extend(run, path(run.states.back(), region, region & condition));
      }
    }
    std::vector<bdd> layers = {run.states.back(), successors(run.states.back()) & region};
    for (bdd seen = layers.back(); isEmpty(layers.back() & run.states[start]); seen |= layers.back()) {
      Package::pause();
      const bdd further = (successors(layers.back()) & region) - seen;
      if (isEmpty(further)) {
        break;
      }
      layers.push_back(further);
    }
    // Without a way back, the farthest state is likely to be in a component that cannot be left.
    const bool closes = !isEmpty(layers.back() & run.states[start]);
    extend(run, pathThrough(layers, layers.size(), closes ? run.states[start] : bddtrue));
    if (closes) {
      run.loopStart = start;
      return run;
    }
  }
}

} // namespace lowerc::backends::symbolic
