#pragma once

#include "backends/common/engine.h"
#include "ir/semantics/state.h"

namespace lowerc::backends {

/// Bounded model checking and induction. Its unit of work, for one proof, is Z3's own. With a limit on work, it only
/// tries induction.
Engine smtEngine();
/// The same name's second method, which follows the model's control flow. Proofs are about the model, and runs are
/// sought in its exact part. An answer about ends holds for all approximate values.
Engine pathEngine();

/// Values with which the rules of the trace, in that order, violate the query; nothing if it finds none.
std::optional<ir::Trace> solveTrace(const ir::Model& written, const ir::Query& query, const ir::Trace& trace,
                                    const Resources& resources);

/// Whether it is certain that no state meets the initial condition.
bool hasNoInitialState(const ir::Model& model, const Resources& resources);

/// A way for the rule to fire in this state, with those arguments that are given; nothing if it finds none.
std::optional<ir::Step> solveStep(const ir::Model& written, const ir::State& state, ir::Id rule,
                                  const std::vector<std::optional<ir::Value>>& given);

} // namespace lowerc::backends
