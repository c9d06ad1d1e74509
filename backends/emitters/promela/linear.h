#pragma once

#include "ir/core/expr.h"
#include "ir/core/formula.h"

#include <optional>

namespace lowerc::backends::promela {

/// SPIN repeats the last state of every run that ends. These conditions say where the model does not.
struct Endings {
  /// That the run ends here, and is no endless one.
  ir::Expr ends;
  /// That this state is only a copy of the one before, in which the run ends.
  ir::Expr isCopy;
};

/// A formula of LTL that all runs from a state satisfy exactly if `formula` has the value `truth` there; nothing if
/// none is known.
std::optional<ir::Formula> aboutAllRuns(const ir::Formula& formula, bool truth, const Endings& endings);

} // namespace lowerc::backends::promela
