// When a rule can certainly fire, which is what shows that a state is not stuck.
#pragma once

#include "backends/engines/smt/control_graph.h"
#include "backends/engines/smt/machine.h"
#include "ir/regex/string_solver.h"
#include "ir/semantics/state.h"

namespace lowerc::backends::smt {

/// A condition on the state and the parameters under which the rule can fire. Defined parameters are left out.
ir::Expr enablingOf(const ir::Model& model, const ir::Rule& rule);
/// That condition with the step's arguments or, with `takesFields`, the fields that parameters are compared with. With
/// `keepsApproximate`, the approximate parameters stay.
ir::Expr instanceOf(const ir::Model& model, const ir::Step& step, bool takesFields, bool keepsApproximate);

/// Conditions under each of which some rule can fire. A state is stuck only if none of them holds.
class Progress {
public:
  Progress(const ir::Model& model, ir::StringSolver& strings, std::size_t longestRun);

  /// Those that are right in every state.
  const std::vector<ir::Expr>& always() const { return always_; }
  /// With those that are right only as long as a run is too short to have used up a sort's values.
  const std::vector<ir::Expr>& inShortRuns() const { return inShortRuns_; }
  /// Adds conditions that hold in the state and cover states like it. Returns whether one is new.
  bool learn(const ir::State& state, const ir::Step& step);
  /// Adds the plainest conditions for a rule: with these arguments, and with the fields that they are equated with.
  void suggest(const ir::Step& step);

private:
  bool add(const ir::Expr& condition, bool isAlwaysRight);

  const ir::Model& model_;
  ir::StringSolver& strings_;
  /// The most objects that a short run can make.
  std::size_t mostObjects_ = 0;
  std::vector<ir::Expr> always_;
  std::vector<ir::Expr> inShortRuns_;
};

/// Conditions under which a rule certainly can fire, whatever its approximate parameters stand for.
class Enabling {
public:
  Enabling(z3::context& context, const ir::Model& model, ir::StringSolver& strings, const Resources& resources)
      : context_(context), model_(model), strings_(strings), resources_(resources) {}

  /// Holds at least where none of the edges can be taken. An approximate rule counts as a step only `ifApproximate`.
  z3::expr mayBeStuck(Solver& solver, const SymbolicState& state, const std::vector<ControlGraph::Edge>& edges,
                      const z3::expr& matters, bool ifApproximate);

private:
  const ir::Expr& conditionOf(ir::Id rule);

  z3::context& context_;
  const ir::Model& model_;
  ir::StringSolver& strings_;
  const Resources& resources_;
  std::map<ir::Id, ir::Expr> conditions_;
};

} // namespace lowerc::backends::smt
