// A pattern stands for all states that have distinct objects like its nodes, whatever else they have.
#pragma once

#include "backends/emitters/dot/diagram.h"
#include "backends/engines/cover/graphs/schema.h"
#include "ir/semantics/state.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace lowerc::backends::graphs {

/// In the mask of a reference, each bit that is no node of the right class is as `outsideBit`. So a new node changes no
/// mask, and `anything` says nothing.
class Pattern {
public:
  ir::Id size() const { return static_cast<ir::Id>(nodes_.size()); }
  ir::Id classOf(ir::Id node) const { return nodes_[node].owner; }
  Mask& cell(ir::Id node, std::size_t attribute) { return cells_[nodes_[node].first + attribute]; }
  Mask cell(ir::Id node, std::size_t attribute) const { return cells_[nodes_[node].first + attribute]; }
  /// Whether each cell of the node has something in common with the mask at its position.
  bool overlaps(ir::Id node, const std::vector<Mask>& masks) const {
    return std::equal(masks.begin(), masks.end(), cells_.begin() + nodes_[node].first, std::bit_and<>());
  }
  /// The `nodeBit` of each node of the class.
  Mask nodesOf(ir::Id owner) const;

  /// A node of which nothing is said.
  ir::Id add(const Schema& schema, ir::Id owner);
  void removeLast() { cells_.resize(nodes_.pop_back_val().first); }
  /// Keeps references to cells valid while nodes are added.
  void reserveCells(std::size_t count) { cells_.reserve(count); }
  /// Without the nodes whose `nodeBit` is given. A reference that could point to one can then point outside.
  Pattern without(const Schema& schema, Mask nodes) const;

private:
  struct Node {
    ir::Id owner;
    std::uint32_t first;
  };

  llvm::SmallVector<Node, 6> nodes_;
  std::vector<Mask> cells_;
};

/// For each node of one pattern, a node of another.
using Embedding = llvm::SmallVector<ir::Id, 8>;

/// A reference's mask in the form that a pattern keeps, given the nodes of its class.
inline Mask canonicalReference(Mask mask, Mask nodes) {
  const Mask told = nodes | nullBit;
  return (mask & outsideBit) != 0 ? mask | ~told : mask & told;
}

/// Shows that every state of `specific` is one of `general`.
std::optional<Embedding> embed(const Schema& schema, const Pattern& general, const Pattern& specific);

/// All of a state, with its objects in order; nothing if there are too many.
std::optional<Pattern> patternOf(const Schema& schema, const ir::State& state);

/// Whether a simple path passes more than `most` nodes that rules may have made, along references in either direction.
/// With `certainOnly`, a reference counts only if it points to one node, and not also if it must avoid some.
bool hasLongerPath(const Schema& schema, const Pattern& pattern, int most, bool certainOnly);
/// The pattern with nothing said of where a reference points, unless that is to one node.
Pattern withCertainLinks(const Schema& schema, Pattern pattern);

/// For the checker: the condition that holds in just the pattern's states.
ir::Expr conditionOf(const Schema& schema, const Pattern& pattern);
/// The same for people.
Diagram diagramOf(const Schema& schema, const Pattern& pattern);

} // namespace lowerc::backends::graphs
