// The model and the queries in the form in which they are put to Z3.
#pragma once

#include "backends/engines/smt/machine.h"

namespace lowerc::backends::smt {

/// States that a run is sought to, or shown not to reach.
struct Target {
  enum class Kind {
    Condition, ///< The condition holds.
    Marked,    ///< The monitor is in a marked state.
    Deadlock,  ///< Nothing can happen, and the model has not ended.
    BadEnd,    ///< The monitor has offended, or nothing can happen and it does not accept.
    Violation, ///< The last step has an event that the monitor's edge matches.
    Bound,     ///< A rule that marks a bound can fire.
  };

  Kind kind = Kind::Condition;
  ir::Expr condition;
  ir::Id monitor = ir::none;
  /// For a violation: the edge, and the rule of that step.
  ir::Id edge = ir::none;
  ir::Id rule = ir::none;

  bool isAboutEnds() const { return kind == Kind::Deadlock || kind == Kind::BadEnd; }
};

/// With predicates written out, and with the values of the fields that never change.
ir::Model simplifiedForSmt(ir::Model model);
/// A model with the same traces, in which a decimal field that only ever holds whole numbers is an integer, and a
/// string field that only ever spells one has an integer field beside it, which is read in place of `to_number`.
ir::Model withWholeNumbers(ir::Model model);

/// What violates the query or, if it seeks goals, each of those.
std::vector<Target> targetsOf(const ir::Model& model, const ir::Query& query);
/// The same, but each site by itself for a monitor that lists violations.
std::vector<Target> sitesOf(const ir::Model& model, const ir::Query& query);

/// Not for a violation. For a target about ends, this allows all the states in which none of the conditions of
/// `progress` holds.
z3::expr isIn(Machine& machine, const SymbolicState& state, const Target& target,
              const std::vector<ir::Expr>& progress);

/// The same, where the caller says how a condition is read in the state, and when that may be stuck.
z3::expr isIn(Machine& machine, const SymbolicState& state, const Target& target,
              const std::function<z3::expr(const ir::Expr&)>& holds, const std::function<z3::expr()>& mayBeStuck);

std::vector<ir::Id> rulesWhere(const ir::Model& model, const std::function<bool(const ir::Rule&)>& test);

} // namespace lowerc::backends::smt
