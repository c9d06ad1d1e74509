#pragma once

#include "ir/core/model.h"

namespace lowerc::passes {

/// A condition of which it only matters whether some reachable state meets it: a goal, the breach of an invariant, or
/// what marks a simple monitor for good.
struct ReachTarget {
  enum class Kind { Goal, Breach, Edge };

  Kind kind = Kind::Goal;
  /// The query, or for an edge the monitor and the edge.
  ir::Id owner = ir::none;
  ir::Id edge = ir::none;
  /// With no predicate in it.
  ir::Expr condition;
  /// The predicate to write it as; one without a name if it needs none.
  ir::Predicate predicate;
};

/// Leaves `true` in their place.
std::vector<ReachTarget> takeTargets(ir::Model& model);
/// Drops the predicates that nothing uses any more.
void putBack(ir::Model& model, const std::vector<ReachTarget>& sought);

} // namespace lowerc::passes
