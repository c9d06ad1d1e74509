// Replays a run one state at a time, where its states are too many to keep.
#include "ir/logic/problem.h"
#include "ir/semantics/monitor_run.h"
#include "tools/lowerc/check/evidence.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

void dropLostNames(const Model& model, const FreshNames& fresh, State& state) {
  std::set<Id> held;
  for (const Instance& object : llvm::make_second_range(state.objects)) {
    for (const auto& field : object.fields) {
      held.insert(field.second.isRef() ? field.second.object() : none);
    }
  }
  std::erase_if(state.objects, [&](const auto& entry) {
    return entry.first >= countOf(model.objects) && fresh.classes().contains(entry.second.owner) &&
           !held.contains(entry.first);
  });
}

bool isLongViolation(const Model& model, const Query& query, const Trace& trace) {
  constexpr std::size_t longestKept = 1000;
  constexpr std::size_t mostValuesKept = 2'000'000;
  const bool isLong = query.monitor() != none ? trace.steps.size() > longestKept
                                              : trace.steps.size() * model.fields.size() > mostValuesKept;
  const std::optional<Reachability> problem = isLong ? reachabilityOf(model, query) : std::nullopt;
  return problem && !problem->seeksGoals() && !problem->isAboutEnds() && !model.hasAssumptions();
}

std::optional<SourceTrace> replayViolation(const Model& model, const Query& query, const Trace& trace) {
  const Interpreter interpreter(model);
  const FreshNames fresh(model);
  std::optional<State> state = interpreter.start(trace.start);
  if (!state) {
    return std::nullopt;
  }
  std::optional<MonitorRun> instance;
  if (query.monitor() != none) {
    instance.emplace(model, model.monitors[query.monitor()], trace.monitorArguments, *state);
  }
  TraceWriter writer(model, *state, query.monitor(), trace.monitorArguments);
  for (const Step& step : trace.steps) {
    std::optional<Outcome> outcome = interpreter.fire(*state, step);
    if (!outcome) {
      return std::nullopt;
    }
    if (instance) {
      instance->advance(outcome->events, outcome->state);
    }
    writer.add(*state, *outcome);
    const bool hasMade = outcome->state.nextObject != state->nextObject;
    state = std::move(outcome->state);
    if (hasMade) {
      dropLostNames(model, fresh, *state);
    }
  }
  const bool offends =
      instance ? instance->isMarked(*state)
               : evaluate(model, *state, *std::get<Reachability>(problemOf(model, query)).forbidden()).truth();
  return offends ? std::optional(writer.finish(*state)) : std::nullopt;
}

} // namespace lowerc::driver
