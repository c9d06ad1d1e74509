// The queries that come down to whether some conditions can be reached.
#pragma once

#include "ir/core/model.h"

#include <algorithm>

namespace lowerc::backends {

/// Follows an engine's name.
inline constexpr const char* takesReachability =
    " takes monitors, deadlock freedom and, without fairness, AG p and EF p from one initial state; try --engine=auto";

inline bool isAboutReachability(const ir::Model& model, const ir::Query& query) {
  const std::vector<ir::Expr> goals = query.formula.conjuncts();
  const bool hasOneStart = model.initially.isTrue() &&
                           std::none_of(model.fields.begin(), model.fields.end(), std::mem_fn(&ir::Field::arbitrary));
  const auto isGoal = [](const ir::Expr& goal) { return goal.isPlain(ir::Op::EF); };
  const bool isPlain =
      query.formula.isPlain(ir::Op::AG) || (hasOneStart && std::all_of(goals.begin(), goals.end(), isGoal));
  return query.kind != ir::Query::Kind::Formula || (isPlain && model.fairness.empty());
}

/// Whether the query asks where runs end.
inline bool isAboutEnds(const ir::Model& model, const ir::Query& query) {
  return query.kind == ir::Query::Kind::DeadlockFree ||
         (query.monitor != ir::none && model.monitors[query.monitor].kind == ir::Monitor::Kind::Accept);
}

/// Whether such a query holds if its conditions are reached, rather than if they are not.
inline bool seeksGoals(const ir::Model& model, const ir::Query& query) {
  if (query.kind == ir::Query::Kind::Formula) {
    return !query.formula.isPlain(ir::Op::AG);
  }
  return query.monitor != ir::none && model.monitors[query.monitor].kind == ir::Monitor::Kind::Goal;
}

} // namespace lowerc::backends
