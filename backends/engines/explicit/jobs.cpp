#include "backends/engines/explicit/jobs.h"

#include "backends/engines/explicit/cluster/team.h"
#include "backends/engines/explicit/cluster/wire.h"
#include "ir/text/lir.h"

namespace lowerc::backends {

template <class Archive>
void serialize(Archive& archive, Settings& settings) { // NOLINT(misc-use-internal-linkage): cereal looks it up
  static_assert(std::is_trivially_copyable_v<Settings>);
  archive(cereal::binary_data(&settings, sizeof(settings)));
}

namespace {

using Clock = std::chrono::steady_clock;

Job jobIn(const Message& message) {
  auto [settings, sent, queries, text] = unpack<Settings, Clock::time_point, std::vector<ir::Id>, std::string>(message);
  settings.resources.cluster = nullptr;
  settings.resources.supervision = nullptr;
  settings.onEarlyAnswer = nullptr;
  settings.goesOn = nullptr;
  // The clocks of two machines have nothing in common.
  if (Clock::time_point& deadline = settings.resources.deadline; deadline != Clock::time_point::max()) {
    deadline = Clock::now() + (deadline - sent);
  }
  const auto source = std::make_shared<const ir::SourceFile>("job.lir", std::move(text));
  return {ir::readModel(source), std::move(queries), settings};
}

} // namespace

Message describeJob(const ir::Model& model, const std::vector<ir::Id>& queries, const Settings& settings) {
  return pack(settings, Clock::now(), queries, ir::print(model));
}

void serveJobs(Cluster& cluster, const std::function<void(const Job&)>& follow) {
  for (Message job = cluster.receive(Cluster::leader); !job.empty(); job = cluster.receive(Cluster::leader)) {
    try {
      follow(jobIn(job));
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
