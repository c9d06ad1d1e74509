#include "backends/engines/explicit/jobs.h"

#include "backends/engines/explicit/cluster/team.h"
#include "backends/engines/explicit/cluster/wire.h"
#include "ir/text/printer.h"
#include "ir/text/reader.h"

namespace lowerc::backends {

namespace {

using Clock = std::chrono::steady_clock;

Job jobIn(MessageReader reader) {
  auto settings = reader.get<Settings>();
  settings.resources.cluster = nullptr;
  settings.resources.supervision = nullptr;
  settings.onEarlyAnswer = nullptr;
  settings.goesOn = nullptr;
  // The clocks of two machines have nothing in common.
  const auto sent = reader.get<Clock::time_point>();
  if (Clock::time_point& deadline = settings.resources.deadline; deadline != Clock::time_point::max()) {
    deadline = Clock::now() + (deadline - sent);
  }
  auto queries = reader.getAll<std::vector<ir::Id>>();
  const auto source = std::make_shared<const ir::SourceFile>("job.lir", reader.getAll<std::string>());
  return {ir::readModel(source), std::move(queries), settings};
}

} // namespace

Message describeJob(const ir::Model& model, const std::vector<ir::Id>& queries, const Settings& settings) {
  return MessageWriter().put(settings).put(Clock::now()).putAll(queries).putAll(ir::print(model)).take();
}

void serveJobs(Cluster& cluster, const std::function<void(const Job&)>& follow) {
  for (Message job = cluster.receive(Cluster::leader); !job.empty(); job = cluster.receive(Cluster::leader)) {
    try {
      follow(jobIn(MessageReader(std::move(job))));
    } catch (const std::exception&) {
      Team::decline(cluster);
    }
  }
  reply(cluster, {});
}

void dismiss(Cluster& cluster) {
  broadcast(cluster, {});
  for (unsigned rank = 1; rank < cluster.size(); ++rank) {
    cluster.receive(rank);
  }
}

} // namespace lowerc::backends
