#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

/// Its unit of work is a state that is stored.
Engine explicitEngine();

/// On a rank other than the leader: takes a share of the leader's searches, until it is dismissed.
void serveExplorations(Cluster& cluster);
/// Whether it is certain that no approximate rule can fire, and no bound be reached.
bool isExactWhereReached(const ir::Model& model, const Settings& settings);
/// Whether the assumptions certainly cut every run short, the endless ones too.
bool excludesEveryRun(const ir::Model& model, const Settings& settings);

} // namespace lowerc::backends
