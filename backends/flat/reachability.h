#pragma once

#include "ir/logic/problem.h"

namespace lowerc::backends {

inline constexpr const char* takesReachability =
    " takes monitors, deadlock freedom and, without fairness, AG p and EF p from one initial state; try --engine=auto";

inline bool isAboutReachability(const ir::Model& model, const ir::Query& query) {
  return ir::reachabilityOf(model, query).has_value();
}

inline bool isAboutEnds(const ir::Model& model, const ir::Query& query) {
  return ir::reachabilityOf(model, query).value_or(ir::Reachability()).isAboutEnds();
}

inline bool seeksGoals(const ir::Model& model, const ir::Query& query) {
  return ir::reachabilityOf(model, query).value_or(ir::Reachability()).seeksGoals();
}

} // namespace lowerc::backends
