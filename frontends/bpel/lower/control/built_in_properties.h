#pragma once

#include "frontends/bpel/lower/control/lowering.h"

#include <deque>

namespace lowerc::bpel {

/// Adds the eight properties that every process has, over all the instances.
void addBuiltInProperties(Round& round, std::deque<Lowering>& instances);

/// Predicates, each located at a write, of which one holds wherever two of the instance's threads race. A race that
/// rests on what an extension may write is instead an approximate rule with the event `race`.
std::vector<ir::Expr> findRaces(Instance& instance, const Threads& threads);

} // namespace lowerc::bpel
