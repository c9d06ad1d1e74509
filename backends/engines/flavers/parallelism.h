#pragma once

#include "backends/common/answer.h"
#include "backends/engines/flavers/net.h"

namespace lowerc::backends::flavers {

/// Which facts of the model may hold at the same time. It errs only towards "may". It knows nothing of monitors, so it
/// also serves any net that differs from its own only in those.
class Parallelism {
public:
  /// Throws `OutOfBudget`.
  Parallelism(const Net& net, const Resources& resources);

  const FactSet& reachable() const { return reachable_; }
  bool mayFire(ir::Id action) const { return mayFire_[action]; }
  /// The facts that may hold as the action fires; nothing if it never does.
  std::optional<FactSet> before(const Action& action) const;
  /// Those that may hold just after.
  FactSet after(const Action& action, FactSet before) const;
  /// Removes the facts that go with none of the variable's that are left. Returns whether it has any.
  bool narrowBy(ir::Id variable, FactSet& facts) const;

private:
  bool apply(const Action& action, const FactSet& before);

  const Net& net_;
  FactSet reachable_;
  std::vector<FactSet> together_;
  std::vector<bool> mayFire_;
  std::uint64_t clock_ = 1;
  std::vector<std::uint64_t> changedAt_;
};

} // namespace lowerc::backends::flavers
