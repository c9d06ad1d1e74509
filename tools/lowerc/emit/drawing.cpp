#include "tools/lowerc/emit/drawing.h"

#include "backends/engines/cover/graphs/engine.h"
#include "ir/logic/problem.h"
#include "ir/semantics/interpreter.h"
#include "tools/lowerc/check/coverage.h"
#include "tools/lowerc/report/configuration.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Diagram;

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

void addPatterns(const Model& model, const Query& query, const Options& options, std::vector<Diagram>& diagrams) {
  const std::vector<Parameter> shared =
      query.monitor() != none ? model.monitors[query.monitor()].parameters : std::vector<Parameter>();
  for (const auto& [title, condition] : watchedBy(model, query)) {
    std::vector<Diagram> cases = backends::drawPatterns(model, condition, shared, options.resources);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      cases[index].title = title + (cases.size() > 1 ? ", case " + std::to_string(index + 1) : "");
      diagrams.push_back(std::move(cases[index]));
    }
  }
}

} // namespace

std::string drawConfigurations(const Model& model, const Options& options, const Pipeline& pipeline,
                               Warnings& warnings) {
  std::vector<Diagram> diagrams;
  if (const std::optional<State> start = Interpreter(model).start({})) {
    diagrams.push_back(diagramOf(TraceWriter(model, *start, none, {}).finish(*start).configuration, "at the start"));
  }
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Query& query = model.queries[id];
    const std::size_t drawn = diagrams.size();
    addPatterns(model, query, options, diagrams);
    const Result result = decideByCover(model, id, options, pipeline, warnings);
    if (result.verdict == backends::Verdict::Violated && result.trace) {
      const std::string title =
          query.name + " is violated after " + std::to_string(result.trace->steps.size()) + " steps";
      diagrams.push_back(diagramOf(result.trace->configuration, title));
    }
    if (diagrams.size() == drawn) {
      warnings.add(code::omittedProperty, query.origin.place, inQuotes(query.name) + " has no pattern to draw");
    }
  }
  return backends::emitDiagrams(model.name, diagrams);
}

} // namespace lowerc::driver
