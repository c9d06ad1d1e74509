#include "passes/registry.h"

#include "ir/analysis/population.h"
#include "ir/analysis/taint.h"
#include "ir/core/diagnostics.h"
#include "passes/abstract/abstract.h"
#include "passes/common/select.h"
#include "passes/lower/frames/call_graph.h"
#include "passes/lower/lower.h"
#include "passes/optimise/optimise.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

using enum Direction;
using enum Pass::Role;

/// As a bisimulation up to stuttering does, and a strong one.
constexpr Aspects stuttering = {Aspect::Ends, Aspect::Branching, Aspect::Paths, Aspect::Fairness};
constexpr Aspects bisimilarity = stuttering | Aspects{Aspect::Steps};

auto withoutBounds(Transformed (*run)(const Model&)) {
  return [run](const Model& model, const Bounds& /*bounds*/) { return run(model); };
}

bool hasPopulation(const PipelineRequest& request) {
  return !Population(request.model).classes.empty();
}

/// Each object of a pool is a thread, which a back end for one stack cannot take.
bool needsPool(const PipelineRequest& request) {
  return hasPopulation(request) && !request.taken.contains(Feature::Calls);
}

bool hasNamesToBind(const PipelineRequest& request) {
  const auto isName = [](const Parameter& each) {
    return each.sort.is(Sort::Kind::String) || each.sort.is(Sort::Kind::Ref);
  };
  return request.used.contains(Feature::AssumptionParameters) ||
         llvm::any_of(request.model.monitors,
                      [&](const Monitor& each) { return llvm::any_of(each.parameters, isName); });
}

/// What only carried forgotten names would otherwise hide tail calls, and be approximated at each return.
bool needsSlice(const PipelineRequest& request) {
  if (request.taken.contains(Feature::Calls)) {
    return request.used.contains(Feature::UnboundedData);
  }
  return !request.isSpecialCase &&
         (request.slices || !(request.used & FeatureSet{Feature::DynamicObjects, Feature::Calls}).empty());
}

bool recurses(const PipelineRequest& request) {
  const CallGraph graph(request.model);
  return llvm::any_of(graph.classes(), [&](Id owner) { return graph.isRecursive(owner); });
}

bool needsStack(const PipelineRequest& request) {
  return request.cutsRecursion || viewerOfFrames(request.model, CallGraph(request.model)) != nullptr;
}

Pass optimisation(const char* name, const char* summary, Transformed (*run)(const Model&), Aspects preserves) {
  // A model that halts is not optimised, since warnings quote its states.
  return {name,
          summary,
          withoutBounds(run),
          preserves,
          Exact,
          Optimising,
          {Feature::DynamicObjects, Feature::Calls, Feature::Halting}};
}

} // namespace

std::vector<Pass>& registry() {
  static std::vector<Pass> passes = {
      {.name = "summarise-histories",
       .summary = "keeps only what quantifiers ask of a history, where that is little",
       .run = withoutBounds(summariseHistories),
       .preserves = aspectsOfFormulas,
       .removes = {Feature::DynamicObjects},
       .suits = [](const PipelineRequest& request) { return Population(request.model).areHistories; }},
      {.name = "bind-monitors",
       .summary = "guesses the parameters of monitors",
       .run = withoutBounds(bindMonitors),
       .preserves = aspectsOfFormulas,
       .suits = hasNamesToBind},
      {.name = "forget-objects",
       .summary = "makes one object of the fresh names that nothing tells apart",
       .run = withoutBounds(forgetObjects),
       .preserves = aspectsOfFormulas,
       .suits = [](const PipelineRequest& request) { return request.used.contains(Feature::DynamicObjects); }},
      {.name = "regularise",
       .summary = "keeps a flag for whether a frame of some classes is on the stack",
       .run = withoutBounds(regularise),
       .preserves = aspectsOfFormulas,
       .suits =
           [](const PipelineRequest& request) {
             return request.used.contains(Feature::Calls) && asksForFrames(request.model);
           }},
      {.name = "bound-objects",
       .summary = "makes objects static up to a number",
       .run = [](const Model& model, const Bounds& bounds) { return boundObjects(model, bounds.instances); },
       .preserves = aspectsOfFormulas,
       .direction = Bounded,
       .removes = {Feature::DynamicObjects},
       .suits = needsPool},
      {.name = "slice",
       .summary = "drops the fields and parameters that reach no guard or query",
       .run = withoutBounds(slice),
       .preserves = aspectsOfFormulas,
       .suits = needsSlice},
      {.name = "inline",
       .summary = "makes frames static where nothing recurses",
       .run = withoutBounds(inlineCalls),
       .preserves = aspectsOfFormulas,
       .removes = {Feature::Calls},
       .suits = [](const PipelineRequest& request) { return !recurses(request); }},
      {.name = "tail-calls",
       .summary = "turns recursion into a loop where no query sees what follows the call",
       .run = withoutBounds(tailCalls),
       .preserves = stuttering - Aspects{Aspect::Fairness},
       .role = Simplifying,
       .removes = {Feature::Calls},
       .suits = recurses},
      {.name = "forget-stack",
       .summary = "makes frames static, and lets a recursive return resume any caller",
       .run = withoutBounds(forgetStack),
       .preserves = aspectsOfFormulas,
       .direction = Over,
       .removes = {Feature::Calls},
       .suits = [](const PipelineRequest& request) { return recurses(request) && !needsStack(request); }},
      {.name = "bound",
       .summary = "makes frames static up to a depth",
       .run = [](const Model& model, const Bounds& bounds) { return boundStack(model, bounds.depth); },
       .preserves = aspectsOfFormulas,
       .direction = Bounded,
       .removes = {Feature::Calls},
       .suits = [](const PipelineRequest& request) { return recurses(request) && needsStack(request); }},
      {.name = "abstract-data",
       .summary = "makes numbers and strings finite",
       .run = withoutBounds(abstractData),
       .preserves = aspectsOfFormulas,
       .direction = Over,
       .removes = {Feature::UnboundedData}},
      {.name = "embed-monitors",
       .summary = "makes monitors part of the model",
       .run = withoutBounds(embedMonitors),
       .preserves = {Aspect::Steps},
       .direction = Over,
       .removes = {Feature::Monitors}},
      {.name = "count-objects",
       .summary = "keeps only how many objects are in each state, where that is exact",
       .run = withoutBounds(countObjects),
       .role = Simplifying,
       .suits =
           [](const PipelineRequest& request) {
             return request.taken.contains(Feature::DynamicObjects) && hasPopulation(request);
           }},
      optimisation("slice-control", "drops the events and rules that bear on no query", sliceControl,
                   aspectsOfFormulas),
      optimisation("fold", "replaces what has one value by that value", fold, aspectsOfFormulas),
      optimisation("prune", "removes the rules and locations that are never reached", prune, aspectsOfFormulas),
      optimisation("fuse", "joins steps that nothing notices to those that follow them", fuse, stuttering),
      optimisation("merge", "makes one of locations, and of rules, that do the same", merge, bisimilarity),
      // A strategy that is shown speaks of the values of all fields.
      optimisation("reset-dead", "resets the fields that will be written before they are read", resetDead,
                   bisimilarity | Aspects{Aspect::Knowledge}),
      optimisation("narrow", "shrinks ranges to what can be assigned", narrow, aspectsOfFormulas)};
  return passes;
}

Pass passNamed(const std::string& name) {
  const Id found = findNamed(registry(), name);
  if (found == none) {
    throw Error(code::badCommandLine, {}, unknownNameMessage("pass", name, namesOf(registry())));
  }
  return registry()[found];
}

std::vector<Pass> pipelineFor(const Model& model, const Fragment& fragment, bool slices, bool cutsRecursion) {
  const Fragment::Part& part = fragment.inPart;
  const bool isSpecialCase = part.applies != nullptr && part.applies(model);
  // The passes would take the objects of a history for fresh names.
  if (isSpecialCase && part.features.contains(Feature::DynamicObjects)) {
    return {};
  }
  const FeatureSet used = Features(model).all();
  const FeatureSet taken = isSpecialCase ? fragment.features | part.features : fragment.features;
  const PipelineRequest request{model, used, taken, isSpecialCase, slices, cutsRecursion};
  std::vector<Pass> passes;
  for (const Pass& pass : registry()) {
    const bool isWanted = pass.removes.empty() ? pass.suits != nullptr : !(pass.removes & (used - taken)).empty();
    if (isWanted && (pass.suits == nullptr || pass.suits(request))) {
      passes.push_back(pass);
    }
  }
  return passes;
}

std::vector<Pass> optimisingPasses() {
  std::vector<Pass> passes;
  // Fusing leaves tests that are always true, and without those there is more to fuse.
  for (const char* name : {"slice-control", "fold", "prune", "slice", "fuse", "fold", "prune", "slice", "merge", "fuse",
                           "reset-dead", "slice", "narrow"}) {
    passes.push_back(passNamed(name));
    passes.back().role = Optimising;
  }
  return passes;
}

Pass exactPartPass() {
  const auto run = [](const Model& model, const Bounds& /*bounds*/) { return slice(exactPartOf(model)); };
  // Its guards read taint bits, which no agent observes.
  return {"exact-part", "keeps the steps that no approximate value decides", run, bisimilarity, Truncated};
}

Pass samplingPass() {
  const auto run = [](const Model& model, const Bounds& /*bounds*/) {
    Transformed sampled = sampleData(model);
    sampled.model = withoutApproximateRules(std::move(sampled.model));
    return sampled;
  };
  return {"sample-data", "tries some values of numbers and strings", run, aspectsOfFormulas, Under};
}

} // namespace lowerc::passes
