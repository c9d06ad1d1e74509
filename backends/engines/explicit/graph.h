#pragma once

#include "backends/engines/explicit/search.h"

#include <llvm/ADT/BitVector.h>

#include <span>
#include <vector>

namespace lowerc::backends {

/// A state's number in the graph: dense, unlike its id in the store.
using Node = std::uint32_t;
using NodeSet = llvm::BitVector;

/// Numbers the states of a store densely, in about the order of the search, so that neighbours lie near one another.
class Numbering {
public:
  explicit Numbering(const StateStore& store);

  Node size() const { return ids_.size(); }
  StateId idOf(Node node) const { return ids_[node]; }
  Node nodeOf(StateId id) const {
    return id < firstGap_ ? id : offsets_[StateStore::shardOf(id)] + StateStore::positionOf(id);
  }
  /// For each node, the first node that agrees with it on the bits of `mask`.
  std::vector<Node> partition(const std::vector<Word>& mask) const;

private:
  const StateStore& store_;
  /// Up to the length of the shortest shard, ids are dense as they are.
  StateId firstGap_ = 0;
  std::vector<Node> offsets_;
  std::vector<StateId> ids_;
};

/// The edges between the states of a finished search. A stuck state has a loop, unless the model halts there.
class Graph {
public:
  static constexpr std::uint32_t idling = std::numeric_limits<std::uint32_t>::max();
  struct Edge {
    Node target;
    /// `idling` for the loop of a stuck state.
    std::uint32_t transition;
  };

  explicit Graph(const Search& search);

  const Numbering& numbering() const { return numbering_; }
  Node size() const { return numbering_.size(); }
  std::span<const Edge> successors(Node node) const {
    return std::span(edges_).subspan(edgeStarts_[node], edgeStarts_[node + 1] - edgeStarts_[node]);
  }
  /// With a repeat for each parallel edge.
  std::span<const Node> predecessors(Node node) const {
    return std::span(sources_).subspan(sourceStarts_[node], sourceStarts_[node + 1] - sourceStarts_[node]);
  }
  /// Grows `set` against the edges: `joins` is asked about the source of each edge from outside into the set.
  template <class Joins>
  void spreadBackwards(NodeSet& set, const Joins& joins) const {
    std::vector<Node> pending;
    for (const Node node : set.set_bits()) {
      pending.push_back(node);
    }
    while (!pending.empty()) {
      const Node node = pending.back();
      pending.pop_back();
      for (const Node source : predecessors(node)) {
        if (!set.test(source) && joins(source)) {
          set.set(source);
          pending.push_back(source);
        }
      }
    }
  }
  /// The nodes that lie on a cycle within `region`.
  NodeSet cyclicNodes(const NodeSet& region) const;

private:
  void addEdges(const Search& search);
  void addReverseEdges();

  Numbering numbering_;
  std::vector<std::size_t> edgeStarts_;
  std::vector<Edge> edges_;
  std::vector<std::size_t> sourceStarts_;
  std::vector<Node> sources_;
};

} // namespace lowerc::backends
