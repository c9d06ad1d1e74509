#include "tools/lowerc/run/observer.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

std::set<std::string> taintedNames(const backends::Simulator& simulator) {
  const Model& model = simulator.model();
  const backends::Estimator estimator = simulator.estimator();
  std::set<std::string> names;
  if (!simulator.taints().empty()) {
    for (Id object = 0; object < countOf(model.objects); ++object) {
      for (const Id field : model.classes[model.objects[object].owner].fields) {
        if (simulator.taints().contains({object, field}) || estimator.taint(model.fields[field].definedWhen)) {
          names.insert(model.sourceName(model.objects[object].name, field));
        }
      }
    }
  }
  return names;
}

SourceStep withTaintsUnknown(SourceStep step, const backends::Simulator& simulator, const backends::TakenStep& taken) {
  const std::set<std::string> tainted = taintedNames(simulator);
  for (auto& [name, value] : step.changes) {
    if (tainted.contains(name)) {
      value = unknownValue();
    }
  }
  for (std::size_t index = 0; index < step.choices.size(); ++index) {
    if (taken.taints[index]) {
      step.choices[index].second = unknownValue();
    }
  }
  if (const Id event = findNamed(taken.events, step.event); event != none) {
    for (const auto& [shown, estimate] : llvm::zip(step.arguments, taken.events[event].arguments)) {
      if (estimate.taint) {
        shown = unknownValue();
      }
    }
  }
  return step;
}

} // namespace

void recordTrace(backends::Simulator& simulator, SourceTrace& trace) {
  trace = describe(simulator.model(), Run{simulator.state()}, Query());
  // That of the start would be shown as the end's.
  trace.configuration.clear();
  const auto writer = std::make_shared<TraceWriter>(simulator.model(), simulator.state(), none, std::vector<Value>());
  simulator.watch(
      [&, writer, start = simulator.now(), last = simulator.now()](const backends::TakenStep& taken) mutable {
        for (const SourceStep& step : writer->describe(taken.before, taken.outcome)) {
          if (std::exchange(last, simulator.now()) != simulator.now()) {
            trace.steps.push_back(
                {.event = "clock", .arguments = {{last - start}}, .agent = "Environment", .place = step.place});
          }
          trace.steps.push_back(withTaintsUnknown(step, simulator, taken));
        }
      });
}

} // namespace lowerc::driver
