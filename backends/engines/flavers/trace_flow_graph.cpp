// The trace flow graph of Dwyer, Clarke, Cobleigh and Naumovich's FLAVERS, built at once in the form that is reduced to
// an alphabet. One node may immediately precede another if hidden actions can lead, from what may hold after the first,
// to what the second requires. Within a task that gives its control flow; across tasks, what may happen in parallel.
#include "backends/engines/flavers/trace_flow_graph.h"

#include "backends/common/budget.h"
#include "backends/engines/flavers/planning_graph.h"

namespace lowerc::backends::flavers {

using namespace ir;

std::size_t TraceFlowGraph::edgeCount() const {
  std::size_t count = 0;
  for (const Node& node : nodes) {
    count += node.successors.count();
  }
  return count;
}

TraceFlowGraph buildGraph(const Net& net, const Parallelism& parallelism, const std::vector<bool>& matters,
                          const Action& sought, const Resources& resources) {
  static const Action nothing;
  TraceFlowGraph graph{{{none, &nothing, net.initialFacts()}}, std::vector<bool>(matters.size())};
  for (Id id = 0; id < countOf(matters); ++id) {
    graph.hidden[id] = parallelism.mayFire(id) && !matters[id];
    if (parallelism.mayFire(id) && matters[id]) {
      graph.nodes.push_back({id, &net.actions()[id], parallelism.before(net.actions()[id]).value_or(FactSet())});
    }
  }
  const std::size_t sources = graph.nodes.size();
  if (const std::optional<FactSet> before = parallelism.before(sought)) {
    graph.nodes.push_back({none, &sought, *before});
  }
  for (std::size_t from = 0; from < graph.nodes.size(); ++from) {
    checkBudget(resources, graph.nodes.size() * (graph.nodes.size() + net.modelFacts()) / 8);
    TraceFlowGraph::Node& node = graph.nodes[from];
    node.successors.resize(graph.nodes.size());
    if (from >= sources) {
      continue;
    }
    const PlanningGraph spread(net, parallelism.after(*node.action, node.before), graph.hidden);
    for (std::size_t to = 1; to < graph.nodes.size(); ++to) {
      node.successors[to] = net.mayFire(*graph.nodes[to].action, spread.view());
    }
  }
  return graph;
}

} // namespace lowerc::backends::flavers
