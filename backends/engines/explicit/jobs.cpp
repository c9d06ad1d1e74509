#include "backends/engines/explicit/jobs.h"

#include "backends/engines/explicit/cluster/team.h"
#include "backends/engines/explicit/cluster/wire.h"
#include "ir/text/printer.h"
#include "ir/text/reader.h"

namespace lowerc::backends {

template <class Archive>
void serialize(Archive& archive, ExplicitOptions& options) {
  static_assert(std::is_trivially_copyable_v<ExplicitOptions>);
  archive(cereal::binary_data(&options, sizeof(options)));
}

namespace {

using Clock = std::chrono::steady_clock;

Job jobIn(const Message& message) {
  auto [options, sent, queries, text] =
      unpack<ExplicitOptions, Clock::time_point, std::vector<ir::Id>, std::string>(message);
  options.resources.cluster = nullptr;
  options.resources.supervision = nullptr;
  options.onEarlyAnswer = nullptr;
  // The clocks of two machines have nothing in common.
  if (Clock::time_point& deadline = options.resources.deadline; deadline != Clock::time_point::max()) {
    deadline = Clock::now() + (deadline - sent);
  }
  const auto source = std::make_shared<const ir::SourceFile>("job.lir", std::move(text));
  return {ir::readModel(source), std::move(queries), options};
}

} // namespace

Message describeJob(const ir::Model& model, const std::vector<ir::Id>& queries, const ExplicitOptions& options) {
  return pack(options, Clock::now(), queries, ir::print(model));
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
