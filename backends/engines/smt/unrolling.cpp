// Bounded model checking, after Biere, Cimatti, Clarke and Zhu, in one incremental solver.
#include "backends/engines/smt/unrolling.h"

#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/concrete_values.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/monitor_run.h"
#include "ir/semantics/replay.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

Unrolling::Unrolling(z3::context& context, const Model& model, StringSolver* strings, Progress& progress,
                     const Resources& resources)
    : model_(model), strings_(strings), progress_(progress), resources_(resources),
      solver_(context, model, strings, resources), machine_(solver_), start_(machine_.start()),
      lasts_{solver_.fresh(Sort::boolean())} {
  solver_.add(solver_.translate(model.initially, start_) && machine_.isAllowed(start_));
}

void Unrolling::extend(const std::vector<Id>& rules) {
  steps_.push_back(machine_.step(stateAfter(length()), rules));
  const z3::expr lasts = solver_.fresh(Sort::boolean());
  solver_.add(z3::implies(lasts, lasts_.back() && steps_.back().canFire && machine_.isAllowed(steps_.back().state)));
  lasts_.push_back(lasts);
}

z3::expr Unrolling::endsIn(const Target& target, std::size_t length) {
  if (target.kind != Target::Kind::Violation) {
    return isIn(machine_, stateAfter(length), target, progress_.inShortRuns());
  }
  const Firing& last = steps_[length - 1].firings.front();
  return machine_.offends(model_.monitors[target.monitor].edges[target.edge], stateAfter(length - 1),
                          stateAfter(length), last);
}

std::vector<Firing> Unrolling::firingsOf(std::size_t length) const {
  std::vector<Firing> firings;
  for (std::size_t index = 0; index < length; ++index) {
    llvm::append_range(firings, steps_[index].firings);
  }
  return firings;
}

Trace Unrolling::traceOf(std::size_t length, Id monitor) {
  Trace trace;
  for (const auto& [cell, value] : start_.cells) {
    if (cell.field != none && !model_.initialValue(cell)) {
      trace.start.emplace_back(cell,
                               solver_.valueOf(value, model_.fields[cell.field].sort, model_.fields[cell.field].name));
    }
  }
  for (std::size_t index = 0; index < length; ++index) {
    const auto isTaken = [&](const Firing& firing) { return solver_.holds(firing.isTaken); };
    trace.steps.push_back(machine_.stepOf(*llvm::find_if(steps_[index].firings, isTaken)));
  }
  if (monitor != none) {
    for (const Parameter& parameter : model_.monitors[monitor].parameters) {
      trace.monitor = monitor;
      trace.monitorArguments.push_back(
          solver_.valueOf(machine_.parametersOf(monitor).values.at(parameter.name), parameter.sort, parameter.name));
    }
  }
  return trace;
}

/// Every rule that can fire is learned from, since only one of them may be enabled for a reason that lasts.
std::optional<bool> Unrolling::isStuck(const State& state, StringSolver* strings) {
  const Interpreter interpreter(model_);
  Solver solver(solver_.context(), model_, strings, resources_);
  Machine machine(solver);
  const SymbolicState here = machine.of(state);
  bool hasStep = false;
  bool hasLearned = false;
  for (const Id rule : rulesWhere(model_, [&](const Rule& each) { return interpreter.mightFire(state, each); })) {
    const Successor next = machine.step(here, {rule});
    if (solver.canBe({solver.named(next.canFire)})) {
      hasStep = true;
      hasLearned = progress_.learn(state, machine.stepOf(next.firings.front())) || hasLearned;
    }
  }
  if (!hasStep && strings == nullptr) {
    // Sequences can miss a step, and symbols cannot.
    StringSolver own;
    return isStuck(state, &own).value_or(false);
  }
  return hasLearned ? std::nullopt : std::optional(!hasStep);
}

std::optional<bool> Unrolling::confirms(const Trace& trace, const Target& target) try {
  const std::optional<Run> run = replay(model_, trace);
  if (!run) {
    return false;
  }
  const State& end = run->stateAfter(run->steps.size());
  if (target.kind == Target::Kind::Violation) {
    const Monitor& monitor = model_.monitors[target.monitor];
    return endsInViolation(model_, *run, monitor, monitor.edges[target.edge]);
  }
  if (target.monitor == none) {
    return target.kind == Target::Kind::Deadlock ? isStuck(end, strings_)
                                                 : evaluate(model_, end, target.condition).truth();
  }
  MonitorRun instance(model_, model_.monitors[target.monitor], run->monitorArguments, run->initial);
  for (const Outcome& step : run->steps) {
    instance.advance(step.events, step.state);
  }
  if (target.kind == Target::Kind::Marked || instance.isOffending()) {
    return instance.isOffending() || instance.isMarked(end);
  }
  return instance.isMarked(end) ? false : isStuck(end, strings_);
} catch (const Error&) {
  return false; // A value has outgrown exact arithmetic.
}

std::optional<std::pair<Trace, std::size_t>> Unrolling::reach(const std::vector<Target>& targets, std::size_t length,
                                                              bool minimises) {
  constexpr int mostLessons = 64;
  constexpr int mostMisses = 8;
  for (int lesson = 0, misses = 0; lesson < mostLessons && misses < mostMisses; ++lesson) {
    const z3::expr_vector ways =
        termsFor(solver_.context(), targets, [&](const Target& each) { return solver_.named(endsIn(each, length)); });
    if (!solveInNumerals(solver_, {lasts_[length], solver_.named(z3::mk_or(ways))}, firingsOf(length), minimises)) {
      return std::nullopt;
    }
    std::size_t reached = 0;
    while (!solver_.holds(ways[static_cast<int>(reached)])) {
      ++reached;
    }
    const Target& target = targets[reached];
    Trace trace = traceOf(length, target.monitor);
    const std::optional<bool> isReal = confirms(trace, target);
    if (!isReal) {
      continue;
    }
    if (*isReal) {
      return std::pair(std::move(trace), reached);
    }
    const bool hasLearned = solver_.rounding().learnResults(solver_.solution());
    if (misses++ == 0 || !hasLearned) {
      std::optional<Trace> mended = withFittingStrings(model_, trace, target.condition);
      if (mended && confirms(*mended, target).value_or(false)) {
        return std::pair(std::move(*mended), reached);
      }
    }
    if (!hasLearned) {
      break;
    }
  }
  throw Undecided();
}

std::optional<Trace> runBy(z3::context& context, const Model& model, StringSolver& strings,
                           const std::vector<Id>& rules, const Target& target, const Resources& resources) {
  Progress progress(model, strings, rules.size());
  // Nothing if it is undecided.
  const auto attempt = [&](StringSolver* symbols, bool rounds) -> std::optional<std::optional<Trace>> {
    try {
      Unrolling run(context, model, symbols, progress, resources);
      if (!rounds) {
        run.ignoreRounding();
      }
      for (const Id rule : rules) {
        run.extend({rule});
      }
      auto found = run.reach({target}, run.length(), true);
      return found ? std::optional(std::move(found->first)) : std::optional<Trace>();
    } catch (const Undecided&) {
      return std::nullopt;
    } catch (const Error&) {
      return std::nullopt; // A value has outgrown exact arithmetic.
    }
  };
  if (std::optional<Trace> run = usesDoubles(model) ? attempt(&strings, false).value_or(std::nullopt) : std::nullopt) {
    return run;
  }
  if (const std::optional<std::optional<Trace>> decided = attempt(&strings, true)) {
    return *decided;
  }
  return hasPlainStrings(model) ? std::nullopt : attempt(nullptr, false).value_or(std::nullopt);
}

} // namespace lowerc::backends::smt
