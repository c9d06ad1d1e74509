#pragma once

#include "backends/engines/smt/target.h"

namespace lowerc::backends::smt {

/// The conditions on a state out of which an invariant is sought. They may use the parameters of the target's monitor.
struct Vocabulary {
  std::vector<ir::Expr> conditions;
  /// The cells with few values that a step or the target depends on.
  std::vector<ir::Cell> cells;
};

Vocabulary vocabularyFor(const ir::Model& model, const Target& target, const std::vector<ir::Expr>& progress);

} // namespace lowerc::backends::smt
