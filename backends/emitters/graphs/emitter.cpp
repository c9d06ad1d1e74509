#include "backends/emitters/dot/diagram.h"
#include "backends/emitters/graphs/trace_flow_graph.h"
#include "backends/engines/cover/graphs/engine.h"
#include "backends/registry.h"
#include "ir/analysis/population.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

/// The conditions on one state that the query watches for, each with a title.
std::vector<std::pair<std::string, Expr>> watchedBy(const Model& model, const Query& query) {
  if (const std::optional<Reachability> problem = reachabilityOf(model, query);
      problem && problem->forbidden() != nullptr) {
    return {{query.name, *problem->forbidden()}};
  }
  std::vector<std::pair<std::string, Expr>> watched;
  const Monitor monitor = query.monitor() != none ? model.monitors[query.monitor()] : Monitor();
  for (const Monitor::Edge& edge : monitor.edges) {
    const auto isObject = [](const Parameter& parameter) { return parameter.sort.is(Sort::Kind::Ref); };
    if (edge.event.empty() && llvm::all_of(monitor.parameters, isObject)) {
      watched.emplace_back(query.name + ", step " + std::to_string(watched.size() + 1), edge.guard);
    }
  }
  return watched;
}

void addPatterns(const Model& model, const Query& query, const Resources& resources, std::vector<Diagram>& diagrams) {
  const std::vector<Parameter> shared =
      query.monitor() != none ? model.monitors[query.monitor()].parameters : std::vector<Parameter>();
  for (const auto& [title, condition] : watchedBy(model, query)) {
    std::vector<Diagram> cases = drawPatterns(model, condition, shared, resources);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      cases[index].title = title + (cases.size() > 1 ? ", case " + std::to_string(index + 1) : "");
      diagrams.push_back(std::move(cases[index]));
    }
  }
}

std::string traceFlowGraphs(const Translation& task, GraphStyle style) {
  const auto graphFor = [&](const std::vector<Id>& queries) {
    return emitTraceFlowGraph(task.lowerOrWarn(queries, "there is no graph for "), style, task.settings.resources);
  };
  std::vector<std::string> graphs;
  for (const Id query : task.chosen) {
    if (task.source.queries[query].monitor() != none) {
      graphs.push_back(graphFor({query}));
    }
  }
  return graphs.empty() ? graphFor({}) : join(graphs, "\n");
}

} // namespace

std::string emitTraceFlowGraphs(const Translation& task) {
  return traceFlowGraphs(task, GraphStyle::Text);
}

std::string emitDot(const Translation& task) {
  const Model& model = task.source;
  if (!hasConfigurations(model)) {
    return traceFlowGraphs(task, GraphStyle::Dot);
  }
  std::vector<Diagram> diagrams;
  task.drawObjects(none, diagrams);
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Query& query = model.queries[id];
    const std::size_t drawn = diagrams.size();
    addPatterns(model, query, task.settings.resources, diagrams);
    task.drawObjects(id, diagrams);
    if (diagrams.size() == drawn) {
      task.warnings.add(code::omittedProperty, query.origin.place, inQuotes(query.name) + " has no pattern to draw");
    }
  }
  return emitDiagrams(model.name, diagrams);
}

} // namespace lowerc::backends
