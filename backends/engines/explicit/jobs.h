// What the other ranks do: they wait for searches. A job has the model as text, so they need none of the user's files.
#pragma once

#include "backends/common/cluster.h"
#include "backends/engines/explicit/engine.h"

#include <functional>

namespace lowerc::backends {

struct Job {
  ir::Model model;
  std::vector<ir::Id> queries;
  Settings settings;
};

Message describeJob(const ir::Model& model, const std::vector<ir::Id>& queries, const Settings& settings);

/// On a rank other than the leader: has `follow` make each job's search and follow it, until the rank is dismissed. If
/// `follow` throws, the leader searches alone.
void serveJobs(Cluster& cluster, const std::function<void(const Job&)>& follow);
/// On the leader: returns once all other ranks have shown that they are still there.
void dismiss(Cluster& cluster);

} // namespace lowerc::backends
