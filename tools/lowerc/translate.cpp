#include "backends/registry.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/plan.h"
#include "tools/lowerc/commands.h"
#include "tools/lowerc/input/file_kinds.h"
#include "tools/lowerc/report/trace_text.h"

namespace lowerc::driver {

using namespace ir;
using backends::Emitter;

namespace {

void drawObjects(const Model& model, Id query, Options options, const Pipeline& pipeline,
                 std::vector<backends::Diagram>& diagrams) {
  if (query == none) {
    if (const std::optional<State> start = Interpreter(model).start({})) {
      diagrams.push_back(diagramOf(TraceWriter(model, *start, none, {}).finish(*start).configuration, "at the start"));
    }
    return;
  }
  options.engine = "cover";
  const Result result = decideQuietly(passes::selectQueries(model, {query}), options, pipeline).front();
  if (result.verdict == Verdict::Violated && result.trace) {
    const std::string title =
        result.property + " is violated after " + std::to_string(result.trace->steps.size()) + " steps";
    diagrams.push_back(diagramOf(result.trace->configuration, title));
  }
}

} // namespace

std::string translate(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  const Emitter emitter = backends::emitterNamed(options.emit);
  const Preparation preparation{emitter.accepts, emitter.shows == Emitter::Shows::Optimised};
  const bool showsPasses = emitter.shows != Emitter::Shows::Source && (options.passes || options.level == 2);
  Model lowered;
  if (showsPasses || (emitter.shows != Emitter::Shows::Source && (options.printAfterAll || options.passStatistics))) {
    lowered = pipeline.run(model, preparation).model;
  }
  backends::Translation task{showsPasses ? lowered : model, options.settings(), warnings};
  for (const Id query : idsOf(model.queries)) {
    const Place& place = model.queries[query].origin.place;
    if (!options.properties.empty() || (place && holdsProperties(place.file->name()))) {
      task.chosen.push_back(query);
    }
  }
  task.lower = [&](const std::vector<Id>& queries) {
    const Prepared prepared = pipeline.prepare(model, queries, preparation);
    return backends::LoweredModel{prepared.made().model, prepared.refused};
  };
  task.drawObjects = [&](Id query, std::vector<backends::Diagram>& diagrams) {
    drawObjects(model, query, options, pipeline, diagrams);
  };
  return emitter.run(task);
}

} // namespace lowerc::driver
