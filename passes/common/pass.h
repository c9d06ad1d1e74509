#pragma once

#include "ir/semantics/state.h"

#include <functional>
#include <string>
#include <vector>

namespace lowerc::passes {

/// What a trace is to show: a query by its name and, for a finding, the edge of its monitor or, for one of several
/// goals, its position.
struct Aim {
  std::string query;
  ir::Id edge = ir::none;
  ir::Id goal = ir::none;
};

/// Turns a trace of a transformed model into one of the model that it was made from. Where one state stands for
/// several, the aim says at which of them the trace ends. A model with one query needs none.
class Lift {
public:
  Lift() = default;
  /// From a function of a trace, or of a trace and an aim.
  template <class Function>
    requires(!std::is_same_v<Function, Lift>)
  Lift(Function function) { // NOLINT(google-explicit-constructor)
    if constexpr (std::is_invocable_v<Function, const ir::Trace&>) {
      function_ = [inner = std::move(function)](const ir::Trace& trace, const Aim& /*aim*/) { return inner(trace); };
    } else {
      function_ = std::move(function);
    }
  }

  ir::Trace operator()(const ir::Trace& trace, const Aim& aim = {}) const {
    return function_ ? function_(trace, aim) : trace;
  }

private:
  std::function<ir::Trace(const ir::Trace&, const Aim&)> function_;
};

/// A model made from another, and the way back for its traces. Queries keep their order and names.
struct Transformed {
  ir::Model model;
  Lift lift;

  /// Continues with a transformation of `model`.
  void then(Transformed next);
};

/// A pass reads the model's queries, and keeps what they depend on. Wherever it is not exact for them it may only add
/// runs, and must mark the rule or parameter as approximate. It throws an `unsupported` error if it cannot do that.
struct Pass {
  const char* name;
  const char* summary;
  std::function<Transformed(const ir::Model&)> run;
  /// Whether it only makes the model smaller. It may then be left out, and need not keep rules at their positions.
  bool isOptional = false;
};

struct Bounds {
  /// The frames of one class that the pass `bound` allows.
  int depth = 6;
  /// The objects of one class that the pass `bound-objects` allows at once, besides the static ones.
  int instances = 2;
  /// Whether a pipeline cuts a recursion at that depth, rather than forget its stack.
  bool cutsRecursion = false;
};

std::vector<Pass> allPasses(const Bounds& bounds = {});
/// Throws an error that suggests the nearest name.
Pass passNamed(const std::string& name, const Bounds& bounds = {});

/// The passes that leave only static objects, and monitors whose parameters are finite.
std::vector<Pass> structuralPasses(const ir::Model& model, const Bounds& bounds);
/// The same for an engine that takes calls, with the passes that make the data finite.
std::vector<Pass> passesKeepingStack(const ir::Model& model);
/// The passes for an engine that takes counters and objects without limit, but no monitors.
std::vector<Pass> passesKeepingObjects(const ir::Model& model);
/// The passes for an engine that takes histories and unbounded data.
std::vector<Pass> passesKeepingData(const ir::Model& model, const Bounds& bounds);
/// The first of these, and the passes that make the data finite and, if `optimise`, drop what of it does not matter.
/// Every step of the source stays a step.
std::vector<Pass> defaultPipeline(const ir::Model& model, bool optimise, const Bounds& bounds = {});
/// What follows those for an engine that enumerates states, or sets of them.
std::vector<Pass> optimisingPasses();

using PassObserver = std::function<void(const Pass&, const ir::Model&)>;

/// Runs the passes in order, and verifies each one's result.
Transformed runPasses(const ir::Model& model, const std::vector<Pass>& passes, const PassObserver& observer = {});

} // namespace lowerc::passes
