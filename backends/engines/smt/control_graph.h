#pragma once

#include "ir/core/model.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace lowerc::backends::smt {

/// Where control can be, whatever the data is. Every run of the model is a path from the first node.
class ControlGraph {
public:
  struct Edge {
    ir::Id rule;
    /// `none` for a rule that marks a bound.
    ir::Id to;
  };
  /// A node or, for a loop, its head and the rest of it. No edge leads to an earlier component but to a head.
  struct Component {
    ir::Id head;
    bool isLoop = false;
    std::vector<Component> body;

    /// All of them, in that order.
    std::vector<ir::Id> nodes() const;
    /// Its own head, and those of the loops within it.
    std::set<ir::Id> heads() const;
  };

  /// Nothing if objects come and go or move through references, or if the nodes are too many.
  static std::optional<ControlGraph> of(const ir::Model& model) { return build(model, false); }
  /// Only some runs are paths of this one: a thread moves only where those before it cannot.
  static std::optional<ControlGraph> sequential(const ir::Model& model) { return build(model, true); }

  const std::vector<Component>& components() const { return components_; }
  std::size_t size() const { return nodes_.size(); }
  bool hasEveryRun() const { return !isSequential_; }
  bool hasLoops() const { return llvm::any_of(components_, std::mem_fn(&Component::isLoop)); }
  const std::vector<Edge>& edgesOf(ir::Id node) const { return nodes_[node].edges; }
  /// The value that the cell always has at the node, if it is known.
  std::optional<ir::Value> valueAt(ir::Id node, const ir::Cell& cell) const {
    return valueOf(nodes_[node].values, cell);
  }
  bool mayHold(ir::Id node, const ir::Expr& condition) const {
    return evaluate(nodes_[node].values, condition) != ir::Value(false);
  }
  /// Whether a loop within this one is entered other than at its head, as where threads loop side by side.
  bool isIrreducible(const Component& loop) const;
  std::set<ir::Cell> changedIn(const Component& loop) const;

private:
  /// For each finite cell, the code of its value.
  using Values = std::vector<std::optional<std::int64_t>>;
  struct Node {
    Values values;
    std::vector<Edge> edges;
  };

  ControlGraph(const ir::Model& model, bool isSequential);

  static std::optional<ControlGraph> build(const ir::Model& model, bool isSequential);
  std::vector<std::pair<ir::Id, Values>> stepsFrom(const Values& before) const;

  std::vector<bool> controlCells() const;
  /// For each node, whether its locations are those of a loop's head in the other graph.
  std::vector<bool> areAtHeadsOf(const ControlGraph& coarse) const;
  bool explore(const std::vector<bool>& isKey, std::size_t mostNodes);
  std::optional<ir::Value> valueOf(const Values& values, const ir::Cell& cell) const;
  std::optional<ir::Value> evaluate(const Values& values, const ir::Expr& expr) const;
  std::optional<ir::Value> evaluateJunction(const Values& values, const ir::Expr& expr) const;
  std::optional<Values> fire(const Values& before, const ir::Rule& rule) const;

  const ir::Model* model_;
  bool isSequential_;
  std::map<ir::Cell, std::size_t> positions_;
  std::vector<Node> nodes_;
  std::vector<Component> components_;
};

} // namespace lowerc::backends::smt
