// Decides formulas on the graph of a finished search, and explains the verdicts.
#pragma once

#include "backends/engines/explicit/graph.h"

#include <map>
#include <unordered_map>
#include <vector>

namespace lowerc::backends {

/// Computes the states of a graph in which a formula is true.
class Labelling {
public:
  Labelling(Search& search, const Graph& graph) : search_(search), graph_(graph) {}

  const NodeSet& operator()(const ir::Formula& formula);
  NodeSet where(const ir::Formula& formula, bool truth);
  /// The nodes from which a run can keep a flat condition for ever.
  NodeSet canStay(const ir::Expr& condition) { return existsAlways(atom(condition)); }
  /// For each node, the first node that the agents, pooling what they see, cannot tell from it.
  const std::vector<Node>& classesOfView(const std::vector<ir::Id>& agents);
  NodeSet lookingLike(const NodeSet& nodes, const std::vector<ir::Id>& agents);

private:
  NodeSet compute(const ir::Formula& formula);
  NodeSet atom(const ir::Expr& condition);
  NodeSet connective(const ir::Formula& formula);
  NodeSet temporal(const ir::Formula& formula, ir::Ctl ctl);
  NodeSet existsNext(const NodeSet& target) const;
  NodeSet existsUntil(const NodeSet& hold, NodeSet goal) const;
  NodeSet existsAlways(NodeSet hold) const;
  NodeSet known(const ir::Formula& formula);
  NodeSet commonlyKnown(const ir::Formula& formula);
  NodeSet enforceable(const ir::Formula& formula, ir::Temporal temporal);

  Search& search_;
  const Graph& graph_;
  std::unordered_map<ir::Formula, NodeSet, ir::FormulaHash> labels_;
  std::map<std::vector<ir::Id>, std::vector<Node>> classesOfView_;
};

/// Gives a formula that is false the shortest run that shows as much of that as one run can, if there is any such run,
/// and for knowledge the runs that look the same. One that is true gets such a run as its witness.
void explain(const ir::Formula& formula, bool truth, const Search& search, const Graph& graph, Labelling& labelling,
             Answer& answer);

} // namespace lowerc::backends
