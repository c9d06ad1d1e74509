#pragma once

#include "backends/engines/smt/target.h"

#include <deque>

namespace lowerc::backends::smt {

/// Guesses at what holds at the heads of loops, and keeps those that prove one another.
class LoopInvariants {
public:
  using Solve = std::function<bool(const std::vector<z3::expr>&)>;

  /// The guesses are made of what the model and the targets test. `solve` puts assumptions to the solver.
  LoopInvariants(Terms& terms, const std::vector<Target>& targets, Solve solve);

  /// Assumes the guesses of `head`, where that is reached: the state after any number of rounds that began in `entry`,
  /// from which it differs in the `changed` cells and in the monitors. Returns the number of the loop.
  /// With `isElsewhere`, control need not have been at the head in `entry`.
  ir::Id assume(const Situation& entry, const Situation& head, const z3::expr& isReached,
                const std::set<ir::Cell>& changed, bool isElsewhere);
  /// The guesses for the loop must hold of this state, where that is reached.
  void require(ir::Id loop, const Situation& state, const z3::expr& isReached);
  /// Drops each guess that may not hold, and asserts the others. Nothing more can be required of the loops so far.
  void settle();

private:
  /// A condition on a state. What it computes matters only under the condition of the scope.
  using Claim = std::function<z3::expr(const Situation&, const Scope&)>;
  struct Guess {
    Claim claim;
    z3::expr isAssumed;
    z3::expr isBroken;
  };

  void addForTruth(const Claim& truth, const Situation& entry, const Scope& scope, std::vector<Claim>& claims);
  void addForCell(const ir::Cell& cell, const Situation& entry, const Scope& scope, std::vector<Claim>& claims);
  void addForNumbers(const std::vector<ir::Expr>& numbers, const Situation& entry, const Scope& scope,
                     std::vector<Claim>& claims);
  Claim claimOf(const ir::Expr& expr);

  Terms& terms_;
  Solve solve_;
  /// Conditions that may stay true, each as a guess of its own.
  std::vector<ir::Expr> conditions_;
  std::deque<std::vector<Guess>> loops_;
};

} // namespace lowerc::backends::smt
