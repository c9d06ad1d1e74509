#pragma once

#include "backends/engines/explicit/reduction/valuations.h"

namespace lowerc::backends::reduction {

/// A condition that a search looks out for.
struct Watch {
  ir::Expr condition;
  bool onlyIfStuck = false;
};

/// A transition, or one way for a condition to hold, which is like a transition that changes nothing.
struct Action {
  /// The part of the guard that tests single variables.
  Confinement needs;
  std::vector<ir::Expr> conditions;
  std::map<ir::Id, ir::Expr> assignments;
  bool isPossible = true;
};

/// A flat model with its watches, in the form that the reductions analyse. Steps that break an assumption are *cut*:
/// they lead to no state that counts, and left in they would interfere with every other step.
struct System {
  System(const FlatModel& flat, const std::vector<Watch>& watches, Domains domains, ir::WorkBudget& budget);

  const FlatModel& flat;
  const std::vector<Watch>& watches;
  Domains domains;
  /// The bits that are set only by a step that is cut.
  std::vector<ir::Id> cutBits;
  /// First the transitions, at their own positions.
  std::vector<Action> actions;
  /// For each watch its actions; none if it is only for stuck states.
  std::vector<std::vector<ir::Id>> waysOf;
  /// Transitions that can leave a range, each with the action of doing so.
  std::vector<std::pair<ir::Id, ir::Id>> overflows;
  /// Transitions that can be cut, each with the condition under which it is.
  std::map<ir::Id, ir::Expr> cuts;

  ir::Id transitions() const { return ir::countOf(flat.transitions); }
  /// The same in the states that count.
  ir::Expr uncut(const ir::Expr& expr, ir::WorkBudget& budget) const { return domains.specialise(expr, {}, budget); }

private:
  Action actionOf(const ir::Expr& guard, ir::WorkBudget& budget) const;
  void addTransition(ir::Id id, ir::WorkBudget& budget);
};

/// Transitions of which every cycle of states has one. If there are none, every run ends.
std::vector<ir::Id> cycleBreakers(const System& system, ir::WorkBudget& budget);

} // namespace lowerc::backends::reduction
