#include "backends/engines/explicit/graph.h"

#include "backends/common/budget.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <numeric>

namespace lowerc::backends {

Numbering::Numbering(const StateStore& store) : store_(store) {
  std::size_t shortest = store.size();
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    shortest = std::min(shortest, store.sizeOf(shard));
  }
  firstGap_ = StateStore::idOf(0, shortest);
  ids_.reserve(store.size());
  ids_.resize(firstGap_);
  std::iota(ids_.begin(), ids_.end(), 0);
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    offsets_.push_back(ids_.size() - shortest);
    for (std::size_t position = shortest; position < store.sizeOf(shard); ++position) {
      ids_.push_back(StateStore::idOf(shard, position));
    }
  }
}

std::vector<Node> Numbering::partition(const std::vector<Word>& mask) const {
  std::vector<Node> table(std::bit_ceil(ids_.size() * 2 + 1), noState);
  std::vector<Node> first(size());
  std::vector<Word> view(mask.size());
  std::vector<Word> otherView(mask.size());
  StateStore::Unfolded unfolded;
  const auto look = [&](Node node, std::vector<Word>& into) {
    std::transform(mask.begin(), mask.end(), store_.load(ids_[node], unfolded), into.begin(), std::bit_and<>());
    return into.data();
  };
  for (Node node = 0; node < size(); ++node) {
    std::size_t index = mixed(roughHashOf(look(node, view), mask)) & (table.size() - 1);
    while (table[index] != noState && !sameWords(look(table[index], otherView), view.data(), view.size())) {
      index = (index + 1) & (table.size() - 1);
    }
    table[index] = std::min(table[index], node);
    first[node] = table[index];
  }
  return first;
}

Graph::Graph(const Search& search) : numbering_(search.store()) {
  // Edges both ways and a second copy while they are gathered; for nodes, room for labels and witnesses too.
  constexpr std::size_t bytesPerEdge = 2 * sizeof(Edge) + sizeof(Node);
  constexpr std::size_t bytesPerNode = 64;
  checkBudget(search.resources(), search.store().bytes() + search.statistics().transitions.value_or(0) * bytesPerEdge +
                                      size() * bytesPerNode);
  addEdges(search);
  addReverseEdges();
}

void Graph::addEdges(const Search& search) {
  constexpr std::size_t nodesPerTask = 1024;
  const StateStore& store = search.store();
  const bool loops = !search.stepper().flat().model().haltsWhenStuck;
  std::vector<std::vector<Edge>> parts((size() + nodesPerTask - 1) / nodesPerTask);
  edgeStarts_.assign(size() + std::size_t{1}, 0);
  parallelFor(parts.size(), search.resources().threads, [&](std::size_t task) {
    checkBudget(search.resources());
    std::vector<Edge> part;
    std::vector<Word> next(store.words());
    StateStore::Unfolded unfolded;
    std::vector<StateStore::Address> targets;
    for (Node node = task * nodesPerTask; node < std::min<std::size_t>(size(), (task + 1) * nodesPerTask); ++node) {
      const std::size_t before = part.size();
      const Word* state = store.load(numbering_.idOf(node), unfolded);
      search.stepper().forEachSuccessor(state, next.data(), [&](std::uint32_t transition) {
        part.push_back({noState, transition});
        targets.push_back(store.addressOf(next.data(), &unfolded));
      });
      if (loops && part.size() == before) {
        part.push_back({node, idling});
      }
      edgeStarts_[node + 1] = part.size() - before;
    }
    const std::vector<StateId> ids = store.findAll(targets);
    auto id = ids.begin();
    for (Edge& edge : part) {
      if (edge.transition != idling) {
        edge.target = numbering_.nodeOf(*id++);
      }
    }
    parts[task] = std::move(part);
  });
  std::partial_sum(edgeStarts_.begin(), edgeStarts_.end(), edgeStarts_.begin());
  edges_.reserve(edgeStarts_.back());
  for (std::vector<Edge>& part : parts) {
    edges_.insert(edges_.end(), part.begin(), part.end());
    std::vector<Edge>().swap(part);
  }
}

void Graph::addReverseEdges() {
  sourceStarts_.assign(size() + std::size_t{1}, 0);
  for (const Edge& edge : edges_) {
    ++sourceStarts_[edge.target];
  }
  std::partial_sum(sourceStarts_.begin(), sourceStarts_.end(), sourceStarts_.begin());
  sources_.resize(edges_.size());
  for (Node node = 0; node < size(); ++node) {
    for (const Edge& edge : successors(node)) {
      sources_[--sourceStarts_[edge.target]] = node;
    }
  }
}

// Kosaraju's two searches for strongly connected components, without recursion.
NodeSet Graph::cyclicNodes(const NodeSet& region) const {
  std::vector<Node> finished;
  NodeSet unseen = region;
  std::vector<std::pair<Node, std::size_t>> stack;
  for (int root = unseen.find_first(); root >= 0; root = unseen.find_next(root)) {
    unseen.reset(root);
    for (stack.emplace_back(root, 0); !stack.empty();) {
      auto& [node, position] = stack.back();
      if (position == successors(node).size()) {
        finished.push_back(node);
        stack.pop_back();
      } else if (const Node target = successors(node)[position++].target; unseen.test(target)) {
        unseen.reset(target);
        stack.emplace_back(target, 0);
      }
    }
  }
  NodeSet cyclic(size());
  unseen = region;
  std::vector<Node> pending;
  for (const auto root : llvm::reverse(finished)) {
    if (!unseen.test(root)) {
      continue;
    }
    // The root stays unseen until the search comes back to it, which it does exactly if there is a cycle.
    for (pending.push_back(root); !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      for (const Node source : predecessors(node)) {
        if (unseen.test(source)) {
          unseen.reset(source);
          cyclic.set(source);
          pending.push_back(source);
        }
      }
    }
    unseen.reset(root);
  }
  return cyclic;
}

} // namespace lowerc::backends
