#pragma once

#include "ir/analysis/fragment.h"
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

/// How the runs of a transformed model relate to those of its source. A chain of passes has the greatest direction of
/// any of its passes, in this order.
enum class Direction {
  Exact,
  Over,      ///< It may add steps, and marks their rules or parameters as approximate.
  Bounded,   ///< It may leave out runs, and has a rule that marks a bound wherever it does.
  Truncated, ///< It leaves out the runs that go on where an approximate rule can fire.
  Under,     ///< It may leave out runs anywhere.
};

/// A model made from another, and the way back for its traces. Queries keep their order and names.
struct Transformed {
  ir::Model model;
  Lift lift;
  /// The pass manager sets these. The log has the name of each pass, with the reason if it was skipped.
  Direction direction = Direction::Exact;
  std::vector<std::string> log;

  /// Continues with a transformation of `model`.
  void then(Transformed next);
  /// With another model that has the same rules, such as this one with fewer queries.
  Transformed with(ir::Model other) const { return {std::move(other), lift, direction, log}; }
};

struct Bounds {
  /// The frames of one class that the pass `bound` allows.
  int depth = 6;
  /// The objects of one class that the pass `bound-objects` allows at once, besides the static ones.
  int instances = 2;
};

/// What a pipeline is to do with a model.
struct PipelineRequest {
  const ir::Model& model;
  ir::FeatureSet used;
  /// What the back end takes as it is.
  ir::FeatureSet taken;
  /// Whether the back end takes some of it only since the model is of a special kind.
  bool isSpecialCase = false;
  bool slices = false;
  /// Whether recursion is cut at a depth, rather than lose its stack.
  bool cutsRecursion = false;
};

struct Pass {
  enum class Role {
    /// It makes a model fit a back end. Rules stay at their positions, with any copies after them. Where the pass does
    /// not preserve enough, that is an error.
    Lowering,
    /// The same, but it is skipped where it does not preserve enough.
    Simplifying,
    /// It is skipped likewise, and also where it runs out of work or time. It may move rules.
    Optimising,
  };

  const char* name;
  const char* summary;
  /// It keeps the fields and events that the model's `ir::Observation` reads, and may throw an `unsupported` error.
  std::function<Transformed(const ir::Model&, const Bounds&)> run;
  /// What it preserves besides reachability, provided that no approximate rule fires and no bound is reached.
  ir::Aspects preserves;
  Direction direction = Direction::Exact;
  Role role = Role::Lowering;
  /// Among those of `ir::structureOf`, the features that a model must be without.
  ir::FeatureSet needsAbsent;
  /// A pipeline takes the pass if the back end lacks one of these features, and if it `suits`. With neither, the pass
  /// runs only by name.
  ir::FeatureSet removes;
  bool (*suits)(const PipelineRequest&) = nullptr;
};

/// The pass manager. It refuses or skips a pass that does not preserve what the model's queries observe, and verifies
/// the result and the pass's direction.
Transformed runPass(const ir::Model& model, const Pass& pass, const Bounds& bounds = {});
Transformed runPasses(const ir::Model& model, const std::vector<Pass>& passes, const Bounds& bounds = {});

} // namespace lowerc::passes
