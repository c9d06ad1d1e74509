#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

void ObjectIds::follow(Step& step, const std::vector<std::string>& madeThere,
                       const std::vector<std::string>& madeHere) {
  for (Value& argument : step.arguments) {
    if (argument.isRef() && there_.contains(argument.object())) {
      argument = ObjectRef{there_.at(argument.object())};
    }
  }
  for (const std::string& name : madeThere) {
    if (llvm::is_contained(madeHere, name)) {
      there_[nextHere_++] = nextThere_;
    }
    ++nextThere_;
  }
}

std::vector<std::vector<std::string>> creationsOf(const Model& model) {
  std::vector<std::vector<std::string>> creations(model.rules.size());
  for (std::size_t rule = 0; rule < creations.size(); ++rule) {
    for (const Effect& effect : model.rules[rule].effects) {
      if (effect.creates()) {
        creations[rule].push_back(effect.name);
      }
    }
  }
  return creations;
}

Lift renumbering(const Model& there, const Model& here) {
  return [start = ObjectIds(countOf(there.objects), countOf(here.objects)), madeThere = creationsOf(there),
          madeHere = creationsOf(here)](Trace trace) {
    ObjectIds ids = start;
    for (Step& step : trace.steps) {
      ids.follow(step, madeThere[step.rule], madeHere[step.rule]);
    }
    // A monitor's arguments name objects too.
    Step instance{.arguments = std::move(trace.monitorArguments)};
    ids.follow(instance, {}, {});
    trace.monitorArguments = std::move(instance.arguments);
    return trace;
  };
}

} // namespace lowerc::passes
