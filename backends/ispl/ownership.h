#pragma once

#include "backends/flat/flat_model.h"

#include <set>
#include <vector>

namespace lowerc::backends {

/// Which ISPL agent holds each variable. An ISPL agent can read only its own variables and some of the environment's,
/// so a variable stays with an agent only if nothing elsewhere needs it.
struct Ownership {
  /// `ir::none` stands for ISPL's Environment. The IR's environment is an agent like the others here, since it too
  /// has rules to propose.
  std::vector<ir::Id> owners;
  /// For each agent, the variables of Environment that it sees.
  std::vector<std::set<ir::Id>> visible;
  /// Whether each agent's local state is exactly what it observes in the IR.
  bool keepsKnowledge = true;
};

enum class Secrecy {
  None,      ///< No formula asks what anyone knows.
  Agents,    ///< Agents must see no more than they observe.
  Scheduler, ///< As well, Environment must see everything.
};

Ownership assignOwners(const FlatModel& flat, Secrecy secrecy);

} // namespace lowerc::backends
