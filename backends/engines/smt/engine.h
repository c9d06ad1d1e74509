#pragma once

#include "backends/common/answer.h"

namespace lowerc::backends {

struct SmtOptions {
  Resources resources;
  /// The most steps of a run that is looked for.
  int history = 0;
  /// The most questions to Z3 for one proof.
  std::size_t proofChecks = 5000;
  /// The most work for one proof, in Z3's own unit.
  std::uint64_t proofEffort = std::numeric_limits<std::uint64_t>::max();
};

/// Answers the queries of a model with static objects, histories that only grow, and data of any sort. What it can
/// neither prove nor refute within the bound is `Bounded`.
std::vector<Answer> checkBySmt(const ir::Model& model, const SmtOptions& options);

/// Values with which the rules of the trace, in that order, violate the query; nothing if it finds none.
std::optional<ir::Trace> solveTrace(const ir::Model& written, const ir::Query& query, const ir::Trace& trace,
                                    const Resources& resources);

/// Whether it is certain that no state meets the initial condition.
bool hasNoInitialState(const ir::Model& model, const Resources& resources);

/// A way for the rule to fire in this state, with those arguments that are given; nothing if it finds none.
std::optional<ir::Step> solveStep(const ir::Model& written, const ir::State& state, ir::Id rule,
                                  const std::vector<std::optional<ir::Value>>& given);

} // namespace lowerc::backends
