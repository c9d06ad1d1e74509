#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// What both halves of the cover engine are asked: whether some run reaches a state in which a condition holds. They
/// refute it with such a run, and prove that there is none.
struct CoverQuestion {
  /// Its monitors and queries play no part.
  const ir::Model& model;
  /// Has no predicate.
  ir::Expr target;
  Settings settings;
};

} // namespace lowerc::backends
