// The steps of a model, and its monitors, as constraints.
#pragma once

#include "backends/engines/smt/solver.h"

namespace lowerc::backends::smt {

struct Firing {
  ir::Id rule;
  z3::expr isTaken;
  std::vector<z3::expr> arguments;
  std::vector<z3::expr> choices;
};

/// One step by any of some rules.
struct Successor {
  SymbolicState state;
  std::vector<Firing> firings;
  /// That one of them is taken and can fire.
  z3::expr canFire;
};

class Machine {
public:
  explicit Machine(Solver& solver);

  Solver& solver() { return solver_; }
  /// Arbitrary fields are unknowns.
  SymbolicState start();
  /// Everything is unknown.
  SymbolicState any();
  /// The monitors are at their start.
  SymbolicState of(const ir::State& concrete);
  z3::expr isInitial(const SymbolicState& state);
  z3::expr isAllowed(const SymbolicState& state);
  Successor step(const SymbolicState& before, const std::vector<ir::Id>& rules);
  /// A step by one rule, whose unknowns the caller has made. What it computes matters only if the firing is taken.
  Successor step(const SymbolicState& before, Firing firing);
  /// Whether the firing has an event that the edge of a monitor without parameters matches.
  z3::expr offends(const ir::Monitor::Edge& edge, const SymbolicState& before, const SymbolicState& after,
                   const Firing& firing);
  ir::Step stepOf(const Firing& firing);

  /// The one instance of a monitor that is followed.
  const Scope& parametersOf(ir::Id monitor) const { return parameters_[monitor]; }
  z3::expr isInOneOf(const SymbolicState& state, ir::Id monitor, const std::vector<ir::Id>& states);
  z3::expr isMarked(const SymbolicState& state, ir::Id monitor);

private:
  using States = std::vector<z3::expr>;

  SymbolicState withCells(const std::function<z3::expr(const ir::Cell&, const ir::Sort&)>& valueOf);
  void startMonitors(SymbolicState& state);
  States follow(ir::Id monitor, const States& current,
                const std::function<z3::expr(const ir::Monitor::Edge&)>& matches);
  States readState(ir::Id monitor, const States& current, const SymbolicState& state);
  z3::expr matches(const ir::Monitor::Edge& edge, const Scope& instance, const ir::Event& event,
                   const SymbolicState& before, const SymbolicState& after, const Scope& scope);
  void finish(const SymbolicState& before, Successor& next, const std::vector<Scope>& scopes);
  States readEvents(ir::Id monitor, const SymbolicState& before, const SymbolicState& after, const Firing& firing,
                    const Scope& scope);

  Solver& solver_;
  const ir::Model& model_;
  std::vector<Scope> parameters_;
};

/// The sort of a cell; that of a location is an enumeration without an id.
ir::Sort sortOf(const ir::Model& model, const ir::Cell& cell);

} // namespace lowerc::backends::smt
