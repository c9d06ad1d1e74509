#pragma once

#include "ir/core/formula.h"

#include <map>
#include <vector>

namespace lowerc::backends::promela {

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
