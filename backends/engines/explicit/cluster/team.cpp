// A search across processes, after Stern and Dill: each rank owns some shards, and is sent the successors that fall
// into them. The leader alone decides when to go on, and every order of its has a result from every rank. So no search
// ends without word from all, and there is no termination to detect.
#include "backends/engines/explicit/cluster/team.h"

#include "backends/common/engine.h"
#include "backends/engines/explicit/cluster/wire.h"
#include "ir/core/ranges.h"

namespace lowerc::backends {

// The bindings make a member that is left out a compile error.
// NOLINTBEGIN(misc-use-internal-linkage): cereal looks these up by their namespace.
template <class Archive>
void serialize(Archive& archive, Batch& batch) {
  auto& [begin, end, found] = batch;
  archive(begin, end, found);
}

template <class Archive>
void serialize(Archive& archive, Tally& tally) {
  auto& [sizes, bytes, transitions, approximateRule, overflows, hits] = tally;
  archive(sizes, bytes, transitions, approximateRule, overflows, hits);
}

template <class Archive>
void serialize(Archive& archive, Stop& stop) {
  archive(stop.cause, stop.reason); // No rank stops at a bound.
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

enum class Order : std::uint64_t { Start, Run, Count, Fetch, End };

/// Carries out one order on any rank. Whatever goes wrong, it keeps in step with the others.
class Errand {
public:
  Errand(Cluster& cluster, Explorer& explorer) : cluster_(cluster), explorer_(explorer) {}

  /// Returns what has gone wrong, or else an empty stop, and then the result.
  Message carryOut(const Message& message) {
    const auto [order] = unpack<Order>(message);
    if (order == Order::Start) {
      attempt([&] { result_ = pack(explorer_.start()); });
    } else if (order == Order::Run) {
      run(std::get<Batch>(unpack<Order, Batch>(message)));
    } else {
      attempt([&] { result_ = {explorer_.store().countOwn(explorer_.resources().threads)}; });
    }
    return pack(failure_, result_);
  }

private:
  void attempt(const std::function<void()>& work) try {
    if (failure_.empty()) {
      failure_ = stopOf(work);
    }
  } catch (const std::exception& problem) {
    failure_.reason = problem.what();
  }

  void run(const Batch& batch) {
    std::vector<Message> parcels(cluster_.size());
    attempt([&] {
      std::vector<Message> made = explorer_.expand(batch);
      if (llvm::any_of(made, [](const Message& sent) { return sent.size() > Cluster::longestMessage; })) {
        throw OutOfBudget("there were too many successors to send");
      }
      parcels = std::move(made);
    });
    const auto rankAfter = [&](unsigned steps) { return (cluster_.rank() + steps) % cluster_.size(); };
    for (unsigned steps = 1; steps < cluster_.size(); ++steps) {
      cluster_.send(rankAfter(steps), std::move(parcels[rankAfter(steps)]));
    }
    for (unsigned steps = cluster_.size() - 1; steps > 0; --steps) {
      parcels[rankAfter(steps)] = cluster_.receive(rankAfter(steps));
    }
    cluster_.flush();
    attempt([&] { result_ = pack(explorer_.deliver(parcels)); });
  }

  Cluster& cluster_;
  Explorer& explorer_;
  Stop failure_;
  Message result_;
};

/// Ranks that are out of step would misread one another, so an exception in a conversation ends the process.
template <class Work>
auto withoutFail(const Work& work) noexcept { // NOLINT(bugprone-exception-escape)
  return work();
}

void obey(Cluster& cluster, Explorer& own) {
  while (true) {
    const Message message = cluster.receive(Cluster::leader);
    const auto [order] = unpack<Order>(message);
    if (order == Order::End) {
      return;
    }
    if (order == Order::Fetch) {
      const auto state = std::get<StateId>(unpack<Order, StateId>(message));
      reply(cluster, pack(own.store().parentOf(state), own.store()[state]));
    } else {
      reply(cluster, Errand(cluster, own).carryOut(message));
    }
  }
}

} // namespace

std::unique_ptr<Team> Team::gather(Cluster& cluster, const Message& job, Explorer& own) {
  return withoutFail([&] {
    auto team = std::make_unique<Team>(cluster, own);
    broadcast(cluster, job);
    const Message digest = {own.digest()};
    bool isAlike = true;
    for (unsigned rank = 1; rank < cluster.size(); ++rank) {
      const Message answer = cluster.receive(rank);
      isAlike = isAlike && answer == digest;
      if (!answer.empty()) {
        team->members_.push_back(rank);
      }
    }
    if (isAlike) {
      own.takeShare(Cluster::leader, cluster.size());
    }
    return isAlike ? std::move(team) : nullptr;
  });
}

void Team::join(Cluster& cluster, Explorer& own) {
  withoutFail([&] {
    own.takeShare(cluster.rank(), cluster.size());
    reply(cluster, {own.digest()});
    obey(cluster, own);
  });
}

void Team::decline(Cluster& cluster) {
  reply(cluster, {});
}

Team::~Team() {
  for (const unsigned rank : members_) {
    cluster_.send(rank, pack(Order::End));
  }
  cluster_.flush();
}

std::vector<Message> Team::command(const Message& order) {
  std::vector<Message> results = withoutFail([&] {
    broadcast(cluster_, order);
    std::vector<Message> all = {Errand(cluster_, own_).carryOut(order)};
    for (const unsigned rank : members_) {
      all.push_back(cluster_.receive(rank));
    }
    return all;
  });
  for (Message& result : results) {
    auto [failure, outcome] = unpack<Stop, Message>(result);
    if (!failure.empty()) {
      throw OutOfBudget(failure);
    }
    result = std::move(outcome);
  }
  return results;
}

Tally Team::merge(const std::vector<Message>& tallies) {
  Tally total;
  for (const Message& each : tallies) {
    total.add(std::get<0>(unpack<Tally>(each)));
  }
  std::fill(statesPerRank_.begin(), statesPerRank_.end(), 0);
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    statesPerRank_[own_.rankOf(shard)] += total.sizes[shard];
  }
  return total;
}

Tally Team::start() {
  return merge(command(pack(Order::Start)));
}

Tally Team::run(const Batch& batch) {
  return merge(command(pack(Order::Run, batch)));
}

std::uint64_t Team::countOwn() {
  std::uint64_t total = 0;
  for (const Message& count : command(pack(Order::Count))) {
    total += count.front();
  }
  return total;
}

const Team::Stored& Team::fetch(StateId state) {
  return ir::getOrCreate(fetched_, state, [&]() -> Stored {
    const unsigned rank = own_.rankOf(StateStore::shardOf(state));
    if (rank == Cluster::leader) {
      return {own_.store().parentOf(state), own_.store()[state]};
    }
    cluster_.send(rank, pack(Order::Fetch, state));
    auto [parent, words] = unpack<StateId, std::vector<Word>>(cluster_.receive(rank));
    cluster_.flush();
    return {parent, std::move(words)};
  });
}

} // namespace lowerc::backends
