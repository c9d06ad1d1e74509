#pragma once

#include "backends/common/answer.h"
#include "backends/engines/bpa/stores.h"

namespace lowerc::backends::bpa {

/// A condition that is sought: in any configuration, or only in one where nothing can move.
struct Target {
  ir::Expr condition;
  bool needsStuck = false;
};

struct Reached {
  /// For each target, the instances that can reach it.
  std::vector<Instances> targets;
  /// The shape of an approximate rule that can fire, or `none`.
  ir::Id approximateShape = ir::none;
};

/// Throws `OutOfBudget`.
Reached saturate(Stores& stores, const std::vector<Target>& targets, const Resources& resources);

} // namespace lowerc::backends::bpa
