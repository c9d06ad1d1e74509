#include "passes/common/pass.h"

#include "ir/analysis/features.h"
#include "ir/analysis/population.h"
#include "ir/analysis/verifier.h"
#include "ir/core/diagnostics.h"
#include "passes/abstract/abstract_data.h"
#include "passes/lower/bind_monitors.h"
#include "passes/lower/bound_objects.h"
#include "passes/lower/count_objects.h"
#include "passes/lower/embed_monitors.h"
#include "passes/lower/forget_objects.h"
#include "passes/lower/frames/call_graph.h"
#include "passes/lower/regularise.h"
#include "passes/lower/static_frames.h"
#include "passes/lower/summarise_histories.h"
#include "passes/lower/tail_calls.h"
#include "passes/optimise/optimise.h"
#include "passes/optimise/slice.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

void Transformed::then(Transformed next) {
  model = std::move(next.model);
  lift = [outer = std::move(lift), inner = std::move(next.lift)](const Trace& trace, const Aim& aim) {
    return outer(inner(trace, aim), aim);
  };
}

namespace {

Pass optimisation(const char* name, const char* summary, Transformed (*run)(const Model&)) {
  const auto wherePossible = [run](const Model& model) -> Transformed {
    try {
      return isOptimisable(model) ? run(model) : Transformed{model};
    } catch (const Error& error) {
      // A number or an expression that outgrows its limit here need not do so in any run.
      if (error.diagnostic().code != code::limit) {
        throw;
      }
      return {model};
    }
  };
  return {name, summary, wherePossible, true};
}

} // namespace

std::vector<Pass> allPasses(const Bounds& bounds) {
  return {
      {"slice", "drops the fields and parameters that reach no guard or query; exact", slice},
      {"abstract-data", "makes numbers and strings finite; exact unless it marks a rule as approximate", abstractData},
      {"bind-monitors", "guesses the parameters of monitors; exact", bindMonitors},
      {"forget-objects", "makes one object of the fresh names that nothing tells apart; exact", forgetObjects},
      {"regularise", "keeps a flag for whether a frame of some classes is on the stack; exact", regularise},
      {"tail-calls", "turns recursion into a loop where no query sees what follows the call; exact", tailCalls},
      {"inline", "makes frames static where nothing recurses; exact", inlineCalls},
      {"forget-stack", "makes frames static, and lets a recursive return resume any caller; adds runs", forgetStack},
      {"bound", "makes frames static up to a depth; exact unless that is reached",
       [bounds](const Model& model) { return boundStack(model, bounds.depth); }},
      {"bound-objects", "makes objects static up to a number; exact unless that is reached",
       [bounds](const Model& model) { return boundObjects(model, bounds.instances); }},
      {"summarise-histories", "keeps only what quantifiers ask of a history, where that is little; exact",
       summariseHistories},
      {"count-objects", "keeps only how many objects are in each state, where that is exact", countObjects},
      {"embed-monitors", "makes monitors part of the model; exact for what can be reached", embedMonitors},
      optimisation("slice-control", "drops the events and rules that bear on no query; exact", sliceControl),
      optimisation("fold", "replaces what has one value by that value; exact", fold),
      optimisation("prune", "removes the rules and locations that are never reached; exact", prune),
      optimisation("fuse", "joins steps that nothing notices to those that follow them; exact", fuse),
      optimisation("merge", "makes one of locations, and of rules, that do the same; exact", merge),
      optimisation("reset-dead", "resets the fields that will be written before they are read; exact", resetDead),
      optimisation("narrow", "shrinks ranges to what can be assigned; exact", narrow)};
}

Pass passNamed(const std::string& name, const Bounds& bounds) {
  std::vector<std::string> names;
  for (const Pass& pass : allPasses(bounds)) {
    if (pass.name == name) {
      return pass;
    }
    names.emplace_back(pass.name);
  }
  throw Error(code::badCommandLine, {}, unknownNameMessage("pass", name, names));
}

namespace {

/// Whether there are integer fields, no other unbounded data, and only static objects.
bool hasOnlyCounters(const Model& model) {
  const auto isCounter = [](const Field& field) { return field.sort.is(Sort::Kind::Integer); };
  const auto suitsField = [&](const Field& field) { return isCounter(field) || !field.sort.isUnbounded(); };
  const auto suitsRule = [](const Rule& rule) {
    return llvm::none_of(rule.parameters, [](const Parameter& parameter) { return parameter.sort.isUnbounded(); });
  };
  return llvm::any_of(model.fields, isCounter) && llvm::all_of(model.fields, suitsField) &&
         llvm::all_of(model.rules, suitsRule) &&
         Features(model).firstOf({Feature::DynamicObjects, Feature::Calls}) == nullptr;
}

/// The passes that every engine needs, however it deals with calls.
std::vector<Pass> passesOnNames(const Model& model, const Features& features) {
  const auto needsBinding = [](const Monitor& monitor) {
    return llvm::any_of(monitor.parameters, [&](const Parameter& parameter) {
      return monitor.kind == Monitor::Kind::Assume || parameter.sort.is(Sort::Kind::String) ||
             parameter.sort.is(Sort::Kind::Ref);
    });
  };
  std::vector<Pass> passes;
  if (llvm::any_of(model.monitors, needsBinding)) {
    passes.push_back(passNamed("bind-monitors"));
  }
  if (features.use(Feature::DynamicObjects) != nullptr) {
    passes.push_back(passNamed("forget-objects"));
  }
  if (features.use(Feature::Calls) != nullptr && asksForFrames(model)) {
    passes.push_back(passNamed("regularise"));
  }
  return passes;
}

} // namespace

std::vector<Pass> passesKeepingStack(const Model& model) {
  const Features features(model);
  std::vector<Pass> passes = passesOnNames(model, features);
  if (features.use(Feature::UnboundedData) != nullptr) {
    passes.push_back(passNamed("slice"));
    passes.push_back(passNamed("abstract-data"));
  }
  return passes;
}

std::vector<Pass> passesKeepingObjects(const Model& model) {
  const bool isPopulated = !Population(model).classes.empty();
  std::vector<Pass> passes;
  if (!isCounterSystem(model)) {
    passes =
        isPopulated || hasOnlyCounters(model) ? passesOnNames(model, Features(model)) : defaultPipeline(model, true);
  }
  if (!model.monitors.empty()) {
    passes.push_back(passNamed("embed-monitors"));
  }
  if (isPopulated) {
    passes.push_back(passNamed("count-objects"));
  }
  return passes;
}

std::vector<Pass> structuralPasses(const Model& model, const Bounds& bounds) {
  const Features features(model);
  std::vector<Pass> passes = passesOnNames(model, features);
  if (const Population population(model); !population.classes.empty()) {
    passes.insert(passes.begin(), population.areHistories ? 1 : 0, passNamed("summarise-histories"));
    passes.push_back(passNamed("bound-objects", bounds));
  }
  if (features.firstOf({Feature::DynamicObjects, Feature::Calls}) != nullptr) {
    // What only carried forgotten names would otherwise hide tail calls, and be guessed at each return.
    passes.push_back(passNamed("slice"));
  }
  if (features.use(Feature::Calls) == nullptr) {
    return passes;
  }
  const CallGraph graph(model);
  if (llvm::none_of(graph.classes(), [&](Id owner) { return graph.isRecursive(owner); })) {
    passes.push_back(passNamed("inline"));
    return passes;
  }
  passes.push_back(passNamed("tail-calls"));
  const bool keepsStack = bounds.cutsRecursion || viewerOfFrames(model, graph) != nullptr;
  passes.push_back(passNamed(keepsStack ? "bound" : "forget-stack", bounds));
  return passes;
}

std::vector<Pass> passesKeepingData(const Model& model, const Bounds& bounds) {
  if (Population(model).areHistories) {
    return {};
  }
  std::vector<Pass> passes = structuralPasses(model, bounds);
  passes.push_back(passNamed("slice"));
  return passes;
}

std::vector<Pass> defaultPipeline(const Model& model, bool optimise, const Bounds& bounds) {
  std::vector<Pass> passes = structuralPasses(model, bounds);
  if (optimise && llvm::none_of(passes, [](const Pass& pass) { return pass.name == std::string("slice"); })) {
    passes.push_back(passNamed("slice"));
  }
  if (Features(model).use(Feature::UnboundedData) != nullptr) {
    passes.push_back(passNamed("abstract-data"));
  }
  return passes;
}

std::vector<Pass> optimisingPasses() {
  std::vector<Pass> passes;
  // Fusing leaves tests that are always true, and without those there is more to fuse.
  for (const char* name : {"slice-control", "fold", "prune", "slice", "fuse", "fold", "prune", "slice", "merge", "fuse",
                           "reset-dead", "slice", "narrow"}) {
    passes.push_back(passNamed(name));
    passes.back().isOptional = true;
  }
  return passes;
}

Transformed runPasses(const Model& model, const std::vector<Pass>& passes, const PassObserver& observer) {
  Transformed result{passes.empty() ? model : Model()};
  for (const Pass& pass : passes) {
    result.then(pass.run(&pass == passes.data() ? model : result.model));
    if (observer) {
      observer(pass, result.model);
    }
    try {
      verify(result.model);
    } catch (const Error& broken) {
      throw Error(code::internal, broken.diagnostic().place,
                  "the pass " + std::string(pass.name) + " broke the model: " + broken.what());
    }
  }
  return result;
}

} // namespace lowerc::passes
