// A finite model as variables and transitions. The engines for finite models and the ISPL emitter start here.
#pragma once

#include "backends/flat/grounding.h"
#include "ir/analysis/features.h"

#include <map>
#include <vector>

namespace lowerc::backends {

/// One case of a choice that is left open.
struct Case {
  ir::Expr when;
  std::map<ir::Id, ir::Expr> assignments;
  /// For each variable that may be assigned a value out of range: that it is not.
  std::map<ir::Id, ir::Expr> fits;
};

/// One rule with its parameters and choices fixed or, if it is open, with only its objects fixed.
struct Transition {
  struct Input {
    ir::Id parameter;
    ir::Expr variable;
  };

  ir::Step step;
  ir::Id agent = ir::environment;
  /// Includes the locations that objects move from.
  ir::Expr guard;
  /// Whether every assigned value fits its variable. If not, there is no step.
  ir::Expr inRange;
  /// A variable that a choice may assign has its own value after the step here.
  std::map<ir::Id, ir::Expr> assignments;
  std::vector<ir::Event> events;
  bool isOpen = false;
  std::vector<Input> inputs;
  std::vector<std::vector<Case>> choices;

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

/// One way to offend a monitor that lists violations: by a transition, or with `none` by being in a state.
struct Violation {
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

  ir::Expr isAtBound() const;
  const ir::Model& model() const { return grounding.model(); }
  const std::vector<Variable>& variables() const { return grounding.variables(); }
  const ir::Rule& ruleOf(const Transition& transition) const { return model().rules[transition.step.rule]; }
  const std::vector<ir::Move>& movesOf(const Transition& transition) const { return ruleOf(transition).moves; }
};

/// The first thing that keeps the model from being flattened, in words; empty if there is none.
std::string obstacleToFlattening(const ir::Features& features);

/// Which rules stay open, rather than give a transition for each combination of their parameters and choices.
enum class Opening {
  Never,
  Joint, ///< Those with many combinations that are not all one agent's to choose, and those that may halt.
  Wide,  ///< Those with many combinations, or with any that is not their agent's to choose.
  Input, ///< Those that take a wide input.
};
bool staysOpen(const ir::Model& model, const ir::Rule& rule, Opening opening);
bool hasJointRules(const ir::Model& model);
/// Whether a rule takes a wide input: its agent picks several values at once, such as the fields of a message, and
/// their combinations are too many to be worth enumerating.
bool hasWideInput(const ir::Model& model);

/// Flattens the model together with the monitors of `queries` and all assumptions. Throws if it needs too many
/// transitions.
FlatModel flatten(const ir::Model& model, const std::vector<ir::Id>& queries, Opening opening = Opening::Never);

/// The same without any monitor.
FlatModel flattenRules(const ir::Model& model, Opening opening = Opening::Never);
/// Sets `excluded`, but leaves the transitions out of such states in place.
void attachAssumptions(FlatModel& flat);

/// Adds variables that follow the monitor by the subset construction, which leaves the branching as it was.
FlatMonitor attachMonitor(FlatModel& flat, const ir::Monitor& monitor);

/// For a monitor that lists violations, which then needs no variables.
std::vector<Violation> violationsOf(FlatModel& flat, const ir::Monitor& monitor);

} // namespace lowerc::backends
