#pragma once

#include "backends/engines/smt/control_graph.h"
#include "backends/engines/smt/machine.h"

namespace lowerc::backends::smt {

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
