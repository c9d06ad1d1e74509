// Proofs by invariants: what they are made of, and two ways to find them.
#pragma once

#include "backends/engines/smt/target.h"

#include <deque>

namespace lowerc::backends::smt {

/// The conditions on a state out of which an invariant is sought. They may use the parameters of the target's monitor.
struct Vocabulary {
  std::vector<ir::Expr> conditions;
  /// The cells with few values that a step or the target depends on.
  std::vector<ir::Cell> cells;
};

Vocabulary vocabularyFor(const ir::Model& model, const Target& target, const std::vector<ir::Expr>& progress);

/// Whether it finds an inductive invariant that excludes the target, with at most so many questions to Z3 and so much
/// effort.
bool excludes(const ir::Model& model, const Target& target, const std::vector<ir::Expr>& progress,
              const Resources& resources, std::size_t mostChecks, std::uint64_t mostEffort);

/// Makes candidates for what holds at the heads of loops, and keeps those that prove one another.
class LoopInvariants {
public:
  using Solve = std::function<bool(const std::vector<z3::expr>&)>;

  /// The candidates are made of what the model and the targets test. `solve` puts assumptions to the solver.
  LoopInvariants(Solver& solver, const std::vector<Target>& targets, Solve solve);

  /// Assumes the candidates of `head`, where that is reached: the state after any number of rounds that began in
  /// `entry`, from which it differs in the `changed` cells and in the monitors. Returns the number of the loop. With
  /// `isElsewhere`, control need not have been at the head in `entry`.
  ir::Id assume(const SymbolicState& entry, const SymbolicState& head, const z3::expr& isReached,
                const std::set<ir::Cell>& changed, bool isElsewhere);
  /// The candidates for the loop must hold of this state, where that is reached.
  void require(ir::Id loop, const SymbolicState& state, const z3::expr& isReached);
  /// Drops each candidate that may not hold, and asserts the others. Nothing more can be required of the loops so far.
  void settle();

private:
  /// A condition on a state. What it computes matters only under the condition of the scope.
  using Claim = std::function<z3::expr(const SymbolicState&, const Scope&)>;
  struct Candidate {
    Claim claim;
    z3::expr isAssumed;
    z3::expr isBroken;
  };

  void addForTruth(const Claim& truth, const SymbolicState& entry, const Scope& scope, std::vector<Claim>& claims);
  void addForCell(const ir::Cell& cell, const SymbolicState& entry, const Scope& scope, std::vector<Claim>& claims);
  void addForNumbers(const std::vector<ir::Expr>& numbers, const SymbolicState& entry, const Scope& scope,
                     std::vector<Claim>& claims);
  Claim claimOf(const ir::Expr& expr);

  Solver& solver_;
  Solve solve_;
  /// Conditions that may stay true, each as a candidate of its own.
  std::vector<ir::Expr> conditions_;
  std::deque<std::vector<Candidate>> loops_;
};

} // namespace lowerc::backends::smt
