#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

ObjectIds::ObjectIds(const Model& there, const Model& here)
    : nextThere_(countOf(there.objects)), nextHere_(countOf(here.objects)) {
  std::vector<Signature> rules;
  for (const auto& [before, after] : llvm::zip(there.rules, here.rules)) {
    rules.push_back({before.parameters.size()});
    for (const std::string& name : creationsOf(before)) {
      rules.back().isMadeHere.push_back(llvm::is_contained(creationsOf(after), name));
    }
  }
  rules_ = std::make_shared<const std::vector<Signature>>(std::move(rules));
}

std::vector<Value> ObjectIds::follow(Step& step) {
  const Signature& rule = (*rules_)[step.rule];
  std::vector<Value> added(step.arguments.begin() + std::min(rule.arity, step.arguments.size()), step.arguments.end());
  step.arguments.resize(rule.arity);
  translate(step.arguments);
  auto standIn = added.begin();
  for (const bool isMadeHere : rule.isMadeHere) {
    if (isMadeHere) {
      there_[nextHere_++] = nextThere_;
    } else if (standIn != added.end()) {
      there_[(standIn++)->object()] = nextThere_;
    }
    ++nextThere_;
  }
  return added;
}

void ObjectIds::translate(std::vector<Value>& values) const {
  for (Value& value : values) {
    if (value.isRef() && there_.contains(value.object())) {
      value = ObjectRef{there_.at(value.object())};
    }
  }
}

std::vector<std::string> creationsOf(const Rule& rule) {
  std::vector<std::string> names;
  for (const Effect& effect : rule.effects) {
    if (effect.creates()) {
      names.push_back(effect.name);
    }
  }
  return names;
}

Lift renumbering(const Model& there, const Model& here) {
  return [start = ObjectIds(there, here), rules = countOf(there.rules)](Trace trace) {
    std::erase_if(trace.steps, [&](const Step& step) { return step.rule >= rules; });
    ObjectIds ids = start;
    for (Step& step : trace.steps) {
      ids.follow(step);
    }
    ids.translate(trace.monitorArguments);
    return trace;
  };
}

} // namespace lowerc::passes
