// A finite model as variables and parameterless transitions. The explicit engine and the ISPL emitter start here.
#pragma once

#include "backends/flat/grounding.h"
#include "ir/features.h"

#include <map>
#include <vector>

namespace lowerc::backends {

/// One rule with its parameters and choices fixed.
struct Transition {
  ir::Step step;
  ir::Id agent = ir::environment;
  /// Includes the locations that objects move from.
  ir::Expr guard;
  /// Whether every assigned value fits its variable. If not, there is no step.
  ir::Expr inRange;
  std::map<ir::Id, ir::Expr> assignments;
  std::vector<ir::Event> events;

  ir::Expr isPossible() const { return guard && inRange; }
};

/// A monitor as further variables, one for each state that it may be in.
struct FlatMonitor {
  ir::Expr marked;
  ir::Expr offending = ir::Expr::boolean(false);
  std::vector<ir::Id> parameters;
  /// The variable of each state; none for a monitor that needs only one bit.
  std::vector<ir::Id> states;
};

/// One way to offend a monitor that lists offences: by a transition, or with `none` by being in a state.
struct Offence {
  ir::Id edge;
  ir::Id transition;
  /// Read before the transition.
  ir::Expr condition;
};

struct FlatModel {
  Grounding grounding;
  ir::Expr initially;
  std::vector<Transition> transitions;
  /// Every object is at a final location.
  ir::Expr final;
  /// The run has broken an assumption. No transition leaves such a state.
  ir::Expr excluded = ir::Expr::boolean(false);
  std::map<ir::Id, FlatMonitor> monitors;
  /// The rules that mark a bound, which are no transitions, and when each is reached.
  std::vector<std::pair<ir::Id, ir::Expr>> bounds;

  const ir::Model& model() const { return grounding.model(); }
  const std::vector<Variable>& variables() const { return grounding.variables(); }
};

/// The first thing that keeps the model from being flattened, in words; empty if there is none.
std::string obstacleToFlattening(const ir::Model& model, const ir::Features& features);
std::string obstacleInAssumptions(const ir::Model& model);

/// Flattens the model together with the monitors of `queries` and all assumptions. Throws if it needs too many
/// transitions.
FlatModel flatten(const ir::Model& model, const std::vector<ir::Id>& queries);

/// The same without any monitor.
FlatModel flattenRules(const ir::Model& model);
/// Sets `excluded`, but leaves the transitions out of such states in place.
void attachAssumptions(FlatModel& flat);

/// Adds variables that follow the monitor by the subset construction, which leaves the branching as it was.
FlatMonitor attachMonitor(FlatModel& flat, const ir::Monitor& monitor);

/// For a monitor that lists offences, which then needs no variables.
std::vector<Offence> offencesOf(FlatModel& flat, const ir::Monitor& monitor);

} // namespace lowerc::backends
