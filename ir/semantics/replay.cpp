#include "ir/semantics/replay.h"

#include "ir/core/walk.h"
#include "ir/logic/formulas.h"
#include "ir/logic/problem.h"
#include "ir/semantics/monitor_run.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::ir {
namespace {

/// Works out at which positions of a run a formula is certainly true, or certainly false.
class RunEvaluator {
public:
  RunEvaluator(const Model& model, const Run& run, bool isStuck)
      : model_(model), run_(run), last_(run.steps.size()), isStuck_(isStuck),
        alwaysGoesOn_(!model.haltsWhenStuck && !model.hasAssumptions()) {
    const State& end = run.stateAfter(last_);
    if (isStuck_) {
      afterLast_ = model.haltsWhenStuck ? std::nullopt : std::optional(last_);
    } else if (run.loopStart && *run.loopStart < last_ && run.stateAfter(*run.loopStart) == end) {
      afterLast_ = *run.loopStart + 1;
    }
  }

  using Positions = std::vector<bool>;

  Positions shows(const Formula& formula, bool truth) const {
    return match(
        formula.op(),
        [&](Atom) {
          return where([&](std::size_t at) {
            return evaluate(model_, run_.stateAfter(at), formula.condition()).truth() == truth;
          });
        },
        [&](Connective) { return connective(formula, truth); },
        [&](Ctl ctl) {
          if (asksForRun(formula, truth)) {
            return alongRun(formula, ctl.temporal, truth);
          }
          // From a stuck state, the one run is all the runs there are.
          Positions positions = nowhere();
          positions.back() = formula.is(truth ? AG : EF) && isStuck_ && shows(formula[0], truth).back();
          return positions;
        },
        [&](Quantifier) {
          return (afterLast_ || alwaysGoesOn_) && asksForRun(formula, truth) ? shows(formula[0], truth) : nowhere();
        },
        [&](Temporal temporal) { return alongRun(formula, temporal, truth); },
        // What is false is not known.
        [&](Epistemic) { return truth ? nowhere() : shows(formula[0], false); }, [&](Strategic) { return nowhere(); });
  }

  /// Whether the run is endless, and certainly meets the condition again and again.
  bool isFairTo(const Formula& condition) const {
    const Positions met = shows(condition, true);
    return afterLast_ && std::find(met.begin() + *afterLast_, met.end(), true) != met.end();
  }

private:
  Positions nowhere() const {
    return where([](std::size_t /*at*/) { return false; });
  }

  template <class Test>
  Positions where(const Test& test) const {
    Positions positions(last_ + 1);
    for (std::size_t at = 0; at <= last_; ++at) {
      positions[at] = test(at);
    }
    return positions;
  }

  Positions combine(const Positions& left, const Positions& right, bool needsBoth) const {
    return where([&](std::size_t at) { return needsBoth ? left[at] && right[at] : left[at] || right[at]; });
  }

  Positions connective(const Formula& formula, bool truth) const {
    const bool needsAll = formula.is(Connective::And) == truth;
    Positions result(last_ + 1, needsAll);
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      result = combine(result, shows(formula[index], truth != flipsOperand(formula, index)), needsAll);
    }
    return result;
  }

  bool next(const Positions& positions, std::size_t at) const {
    return at < last_ ? positions[at + 1] : afterLast_ && positions[*afterLast_];
  }

  /// `hold` until `goal`; if `endless`, also `hold` for ever. Two sweeps settle a loop.
  Positions until(const Positions& hold, const Positions& goal, bool endless) const {
    Positions result(last_ + 1, endless);
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (std::size_t at = last_ + 1; at-- > 0;) {
        result[at] = goal[at] || (hold[at] && next(result, at));
      }
    }
    return result;
  }

  Positions alongRun(const Formula& formula, Temporal temporal, bool truth) const {
    const Positions first = shows(formula[0], truth);
    switch (temporal) {
    case Temporal::Next:
      return where([&](std::size_t at) { return next(first, at); });
    case Temporal::Until: {
      const Positions second = shows(formula[1], truth);
      return truth ? until(first, second, false) : until(second, combine(first, second, true), true);
    }
    case Temporal::Eventually:
    case Temporal::Always:
      break;
    }
    const bool isAboutAllTimes = (temporal == Temporal::Always) == truth;
    return isAboutAllTimes ? until(first, nowhere(), true) : until(Positions(last_ + 1, true), first, false);
  }

  const Model& model_;
  const Run& run_;
  std::size_t last_;
  bool isStuck_;
  /// Whether every beginning of a run is that of an endless one.
  bool alwaysGoesOn_;
  std::optional<std::size_t> afterLast_;
};

MonitorRun followed(const Model& model, const Run& run, const Monitor& monitor) {
  MonitorRun instance(model, monitor, run.monitorArguments, run.initial);
  for (const Outcome& step : run.steps) {
    instance.advance(step.events, step.state);
  }
  return instance;
}

/// The values of a parameter that the run can tell apart: those that it mentions to the monitor, and some others.
std::vector<Value> valuesToTry(const Model& model, const Run& run, const Monitor& monitor, const Parameter& parameter) {
  const Sort& sort = parameter.sort;
  if (!sort.isUnbounded() && !sort.is(Sort::Kind::Ref)) {
    return model.valuesOf(sort);
  }
  std::set<Value> values;
  const auto add = [&](const Value& value) {
    if (value.fits(sort)) {
      values.insert(value);
    }
  };
  for (const Monitor::Edge& edge : monitor.edges) {
    edge.guard.visit([&](const Expr& node) { add(node.isConstant() ? node.value() : Value()); });
    const auto position = std::find(edge.arguments.begin(), edge.arguments.end(), parameter.expr());
    for (std::size_t at = 0; position != edge.arguments.end() && at < run.steps.size(); ++at) {
      for (const Occurrence& event : run.steps[at].events) {
        if (edge.mayMatch(model.rules[run.steps[at].step.rule].events[event.index])) {
          add(event.arguments[position - edge.arguments.begin()]);
        }
      }
    }
  }
  if (sort.is(Sort::Kind::Ref)) {
    for (const Value& known : model.valuesOf(sort)) {
      add(known);
    }
  }
  return {values.begin(), values.end()};
}

bool breaksAssumption(const Model& model, const Run& run, const Monitor& monitor) {
  std::map<Sort::Kind, std::set<Value>> pooled;
  for (const Parameter& parameter : monitor.parameters) {
    std::set<Value>& pool = pooled[parameter.sort.kind];
    const std::vector<Value> mentioned = valuesToTry(model, run, monitor, parameter);
    pool.insert(mentioned.begin(), mentioned.end());
    pool.insert(unmentioned(parameter.sort, run.finalState().nextObject + countOf(pool)));
  }
  std::vector<std::vector<Value>> domains;
  for (const Parameter& parameter : monitor.parameters) {
    llvm::copy_if(pooled[parameter.sort.kind], std::back_inserter(domains.emplace_back()),
                  [&](const Value& value) { return value.fits(parameter.sort); });
  }
  bool broken = false;
  forEachCombination(domains, [&](const std::vector<Value>& arguments) {
    MonitorRun instance(model, monitor, arguments, run.initial);
    broken = instance.isMarked(run.initial);
    for (const Outcome& step : run.steps) {
      instance.advance(step.events, step.state);
      broken = broken || instance.isMarked(step.state);
    }
    return !broken;
  });
  return broken;
}

/// No finite set of numbers can vouch for all of them.
bool isAssumedOfAllNumbers(const Monitor& monitor) {
  const auto isNumber = [](const Parameter& each) { return each.sort.isUnbounded() && each.sort.isNumeric(); };
  return monitor.isAssumed() && llvm::any_of(monitor.parameters, isNumber);
}

} // namespace

Value unmentioned(const Sort& sort, Id serial) {
  if (sort.is(Sort::Kind::Ref)) {
    return ObjectRef{serial};
  }
  return sort.is(Sort::Kind::String) ? "(other name " + std::to_string(serial) + ")" : Value::defaultOf(sort);
}

std::optional<Run> replay(const Model& model, const Trace& trace) {
  const Interpreter interpreter(model);
  const std::optional<State> initial = interpreter.start(trace.start);
  if (!initial) {
    return std::nullopt;
  }
  Run run{*initial, {}, trace.loopStart, trace.monitorArguments};
  for (const Step& step : trace.steps) {
    std::optional<Outcome> outcome = interpreter.fire(run.finalState(), step);
    if (!outcome) {
      return std::nullopt;
    }
    run.steps.push_back(std::move(*outcome));
  }
  return run;
}

bool mayKeepAssumptions(const Model& model, const Run& run) {
  return llvm::none_of(model.monitors, [&](const Monitor& monitor) {
    return monitor.isAssumed() && !isAssumedOfAllNumbers(monitor) && breaksAssumption(model, run, monitor);
  });
}

bool mayAttain(const Model& model, const Run& run, const Monitor& goal) {
  return mayKeepAssumptions(model, run) && run.monitorArguments.size() == goal.parameters.size() &&
         followed(model, run, goal).isMarked(run.finalState());
}

bool mayRefute(const Model& model, const Run& run, const Query& query, bool endsStuck) {
  if (!mayKeepAssumptions(model, run)) {
    return false;
  }
  const auto refutesFormula = [&](const FairFormula& fair) -> bool {
    const RunEvaluator evaluator(model, run, endsStuck);
    const auto isMet = [&](const Formula& condition) { return evaluator.isFairTo(condition); };
    return llvm::all_of(fair.conditions, isMet) && evaluator.shows(fair.formula, false).front();
  };
  const State& end = run.finalState();
  return match(
      query.claim, [&](const FairFormula&) { return refutesFormula(fairFormulaOf(model, query)); },
      [&](MonitorClaim claim) {
        const Monitor& monitor = model.monitors[claim.monitor];
        const MonitorRun instance = followed(model, run, monitor);
        if (monitor.kind == Monitor::Kind::Accept) {
          return instance.isOffending() || (endsStuck && !instance.isMarked(end));
        }
        return monitor.kind == Monitor::Kind::Never && instance.isMarked(end);
      },
      [&](DeadlockFreedom) { return endsStuck && !Interpreter(model).isFinal(end); });
}

bool endsInViolation(const Model& model, const Run& run, const Monitor& monitor, const Monitor::Edge& edge) {
  const State& end = run.finalState();
  const MonitorRun instance(model, monitor, {}, end);
  if (edge.event.empty()) {
    return instance.matches(edge, nullptr, end);
  }
  const std::vector<Occurrence>& events = run.steps.back().events;
  return llvm::any_of(events, [&](const Occurrence& event) { return instance.matches(edge, &event, end); });
}

bool refutes(const Model& model, const Run& run, const Query& query) {
  return llvm::none_of(model.monitors, isAssumedOfAllNumbers) &&
         mayRefute(model, run, query, Interpreter(model).isStuck(run.finalState()));
}

} // namespace lowerc::ir
