#pragma once

#include "backends/common/answer.h"
#include "backends/engines/flavers/net.h"
#include "ir/analysis/pair_relation.h"

namespace lowerc::backends::flavers {

/// Which facts of the model may hold at the same time. It errs only towards "may". It knows nothing of monitors, so it
/// also serves any net that differs from its own only in those.
class Parallelism {
public:
  /// Throws `OutOfBudget`.
  Parallelism(const Net& net, const Resources& resources);

  const FactSet& reachable() const { return pairs_.reachable(); }
  bool mayFire(ir::Id action) const { return mayFire_[action]; }
  /// The facts that may hold as the action fires; nothing if it never does.
  std::optional<FactSet> before(const Action& action) const;
  /// Those that may hold just after.
  FactSet after(const Action& action, FactSet before) const;
  /// Removes the facts that go with none of the variable's that are left. Returns whether it has any.
  bool narrowBy(ir::Id variable, FactSet& facts) const;

private:
  void apply(const Action& action, const FactSet& before);

  const Net& net_;
  ir::PairRelation pairs_;
  std::vector<bool> mayFire_;
};

} // namespace lowerc::backends::flavers
