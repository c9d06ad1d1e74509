#pragma once

#include "backends/engines/flavers/parallelism.h"

namespace lowerc::backends::flavers {

/// The actions that matter to one analysis, and which may immediately follow which. Every run of the model, with the
/// other actions left out, is a path in it.
struct TraceFlowGraph {
  struct Node {
    /// `none` for the initial node, which is the first, and for the sought one, which is the last.
    ir::Id id;
    const Action* action;
    /// The facts that may hold as it fires.
    FactSet before;
    llvm::BitVector successors;
  };

  std::vector<Node> nodes;
  /// The actions that may fire but have no node.
  std::vector<bool> hidden;

  std::size_t edgeCount() const;
};

/// `sought` has no node if it can never hold. Throws `OutOfBudget`.
TraceFlowGraph buildGraph(const Net& net, const Parallelism& parallelism, const std::vector<bool>& matters,
                          const Action& sought, const Resources& resources);

} // namespace lowerc::backends::flavers
