// The parts of `bindMonitors`: ways to give a monitor's parameters finitely many values.
#pragma once

#include "ir/analysis/fresh_names.h"
#include "passes/common/pass.h"

#include <optional>

namespace lowerc::passes {

/// The values worth trying for a monitor's parameter of an infinite sort: those that the model names, and then as
/// many others as there are parameters to be told apart.
struct Candidates {
  std::vector<ir::Value> named;
  /// Which of the monitor's parameters of its sort it is, from 1. It takes only that many of the others.
  int rank = 1;
};

/// Nothing for a parameter of a finite sort, and for one whose values cannot be listed.
std::optional<Candidates> candidatesFor(const ir::Model& model, const ir::FreshNames& fresh, const ir::Monitor& monitor,
                                        const ir::Parameter& parameter);

/// Calls `see` with each event argument, and its rule, that the monitor matches against a parameter of this sort.
void forEachWatchedArgument(const ir::Model& model, const ir::Monitor& monitor, const ir::Sort& sort,
                            const std::function<void(const ir::Expr&, ir::Id)>& see);

/// Replaces each assumption that has parameters by ones that have none, and together exclude the same runs. `model`
/// starts as a copy of the one that `fresh` is about, and gains only events. Throws if that cannot be done.
void expandAssumptions(ir::Model& model, const ir::FreshNames& fresh);

/// Turns each parameter of a property that stands for an object which comes or goes into the number of a tag.
Transformed tagObjects(const ir::Model& model);

} // namespace lowerc::passes
