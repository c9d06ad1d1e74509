// From a formula to LTL, and from LTL to the automaton of a never claim.
#pragma once

#include "ir/core/formula.h"

#include <map>
#include <vector>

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

/// A Büchi automaton. It starts in its first state.
struct AutomatonState {
  bool isAccepting = false;
  /// The condition under which it may go to each state.
  std::map<ir::Id, ir::Expr> edges;
};
using Automaton = std::vector<AutomatonState>;

/// Accepts the runs that satisfy the formula of LTL, and meet each condition again and again. Throws an `Error` if it
/// would be too large.
Automaton automatonFor(const ir::Formula& formula, const std::vector<ir::Expr>& fairness);

} // namespace lowerc::backends::promela
