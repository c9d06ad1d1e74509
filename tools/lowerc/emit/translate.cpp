#include "tools/lowerc/emit/translate.h"

#include "backends/emitters/alloy/emitter.h"
#include "backends/emitters/bsts/emitter.h"
#include "backends/emitters/ispl/emitter.h"
#include "backends/emitters/ocl/emitter.h"
#include "backends/emitters/tfg/emitter.h"
#include "backends/engines/bpa/engine.h"
#include "backends/engines/explicit/engine.h"
#include "backends/engines/symbolic/engine.h"
#include "backends/flat/flat_model.h"
#include "ir/text/printer.h"
#include "tools/lowerc/emit/drawing.h"
#include "tools/lowerc/emit/promela.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

using namespace ir;

namespace {

/// The model made finite for the queries. `refusal` says what it means that one is left out.
Model finite(const Model& model, const std::vector<Id>& queries, const Pipeline& pipeline, const std::string& refusal,
             Warnings& warnings) {
  const Prepared prepared = pipeline.prepare(model, queries);
  Model made = prepared.made().model;
  for (const auto& [query, why] : prepared.refused) {
    warnings.add(code::omittedProperty, why.place,
                 refusal + ir::inQuotes(model.queries[query].name) + ": " + why.message);
  }
  return made;
}

bool isSoonSeenToBeExact(const Model& model, const Options& options) {
  constexpr std::uint64_t fewStates = 20'000;
  constexpr std::uint64_t fewNodes = 1'000'000;
  const auto goesOn = [](std::uint64_t nodes) { return nodes <= fewNodes; };
  if (backends::hasWideInput(model)) {
    return backends::isExactWhereReached(model, backends::SymbolicOptions{options.resources, false, goesOn});
  }
  return backends::isExactWhereReached(model, backends::ExplicitOptions{options.resources, false, fewStates});
}

std::string ispl(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  const Model made = finite(model, allQueries(model), pipeline, "ISPL cannot state ", warnings);
  return backends::emitIspl(made, isSoonSeenToBeExact(made, options), warnings);
}

/// A graph for each monitor that the user has asked about, or else the whole one.
std::string traceFlowGraphs(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  const auto graphFor = [&](const std::vector<Id>& queries) {
    return backends::emitTraceFlowGraph(finite(model, queries, pipeline, "there is no graph for ", warnings),
                                        options.emit == "dot" ? backends::GraphStyle::Dot : backends::GraphStyle::Text,
                                        options.resources);
  };
  std::vector<std::string> graphs;
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Place& place = model.queries[id].origin.place;
    if (model.queries[id].monitor() != none &&
        (!options.properties.empty() || (place && holdsProperties(place.file->name())))) {
      graphs.push_back(graphFor({id}));
    }
  }
  return graphs.empty() ? graphFor({}) : join(graphs, "\n");
}

} // namespace

std::string translate(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  if (options.emit == "ispl") {
    return ispl(model, options, pipeline, warnings);
  }
  if (options.emit == "promela") {
    return toPromela(model, options, pipeline, warnings);
  }
  if (options.emit == "alloy") {
    return backends::emitAlloy(model, options.history, warnings);
  }
  if (options.emit == "ocl") {
    return backends::emitOcl(model, warnings);
  }
  if (options.emit == "bpa") {
    return backends::emitBpa(finite(model, allQueries(model), pipeline.keeping(Pipeline::Keeps::Stack),
                                    "the equations have no witnesses for ", warnings));
  }
  if (options.emit == "dot" && hasConfigurations(model)) {
    return drawConfigurations(model, options, pipeline, warnings);
  }
  if (options.emit == "tfg" || options.emit == "dot") {
    return traceFlowGraphs(model, options, pipeline, warnings);
  }
  // These two are for reading, so they show what the front end made unless passes are asked for by name or level.
  const bool showsPasses = options.passes || options.level == 2;
  const Model transformed =
      showsPasses || options.printAfterAll || options.passStatistics ? pipeline.run(model).model : Model();
  const Model& shown = showsPasses ? transformed : model;
  return options.emit == "ir" ? print(shown) : backends::emitBsts(shown);
}

} // namespace lowerc::driver
