#pragma once

#include "frontends/bpel/lower/control/threads.h"

namespace lowerc::bpel {

/// Predicates, each located at a write, of which one holds wherever two of the instance's threads race. A race that
/// rests on what an extension may write is instead an approximate rule with the event `race`.
std::vector<ir::Expr> findRaces(Instance& instance, const Threads& threads);

} // namespace lowerc::bpel
