// What the engines that search every state of a flat model have in common.
#pragma once

#include "backends/flat/flat_model.h"
#include "ir/core/diagnostics.h"
#include "ir/logic/problem.h"

namespace lowerc::backends {

/// A target of a reachability problem, over the variables of a flat model.
struct FlatTarget {
  ir::Expr condition;
  /// Whether it counts only in a state without a step.
  bool isEnd = false;
};

/// `flat.monitors` must have the problem's monitor.
std::vector<FlatTarget> targetsIn(const FlatModel& flat, const ir::Reachability& problem);

/// Whether the query's violations can be told from single steps and states, with no variables for its monitor.
bool listsViolations(const ir::Model& model, const ir::Query& query);
/// Monitors multiply one another's states, so only the smallest share the first search.
std::vector<std::vector<ir::Id>> splitIntoSearches(const ir::Model& model);
/// Whether a query that holds should come with a run that shows it.
bool wantsWitness(const ir::Query& query);

/// `variable` is `none` where it is not known.
void warnOfOverflow(const FlatModel& flat, ir::Id rule, ir::Id variable, ir::Warnings& warnings);
/// For a model that halts at the end of `trace`, although it has not ended.
void warnOfDeadlock(const ir::Model& model, const ir::Trace& trace, ir::Warnings& warnings);
void warnOfNoStart(ir::Warnings& warnings);
/// That the state is one to warn of, if it has no step.
ir::Expr haltsEarly(const FlatModel& flat);

} // namespace lowerc::backends
