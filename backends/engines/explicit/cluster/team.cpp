// A search across processes, after Stern and Dill: each rank owns some shards, and is sent the successors that fall
// into them. The leader alone decides when to go on, and every order of its has a result from every rank. So no search
// ends without word from all, and there is no termination to detect.
#include "backends/engines/explicit/cluster/team.h"

#include "backends/common/budget.h"
#include "backends/engines/explicit/cluster/wire.h"

namespace lowerc::backends {

namespace {

enum class Order : std::uint64_t { Start, Run, Count, Fetch, End };

Message encode(const Tally& tally) {
  MessageWriter writer;
  writer.put(tally.sizes).put(tally.bytes).put(tally.transitions).put(tally.approximateRule);
  writer.put(tally.overflows.size());
  for (const auto& [rule, variable] : tally.overflows) {
    writer.put(rule).put(variable);
  }
  writer.put(tally.hits.size());
  for (const auto& [watch, state] : tally.hits) {
    writer.put(watch).put(state);
  }
  return writer.take();
}

Tally tallyIn(MessageReader reader) {
  Tally tally{reader.get<ShardCounts>(), reader.get<std::size_t>(), reader.get<std::uint64_t>(), reader.get<ir::Id>()};
  for (auto count = reader.get<std::size_t>(); count > 0; --count) {
    tally.overflows.insert({reader.get<ir::Id>(), reader.get<ir::Id>()});
  }
  for (auto count = reader.get<std::size_t>(); count > 0; --count) {
    const auto watch = reader.get<std::size_t>();
    tally.hits.emplace_back(watch, reader.get<StateId>());
  }
  return tally;
}

/// Carries out one order on any rank. Whatever goes wrong, it keeps in step with the others.
class Errand {
public:
  Errand(Cluster& cluster, Explorer& explorer) : cluster_(cluster), explorer_(explorer) {}

  /// Returns what has gone wrong, or else an empty text, and then the result.
  Message carryOut(Order order, MessageReader& details) {
    if (order == Order::Start) {
      attempt([&] { result_ = encode(explorer_.start()); });
    } else if (order == Order::Run) {
      run({details.get<ShardCounts>(), details.get<ShardCounts>(), details.getAll<std::vector<std::size_t>>()});
    } else {
      attempt([&] { result_ = {explorer_.store().countOwn(explorer_.resources().threads)}; });
    }
    return MessageWriter().putAll(failure_).putAll(result_).take();
  }

private:
  template <class Work>
  void attempt(const Work& work) try {
    if (failure_.empty()) {
      work();
    }
  } catch (const std::bad_alloc&) {
    failure_ = "memory ran out";
  } catch (const std::exception& problem) {
    failure_ = problem.what();
  }

  void run(const Batch& batch) {
    std::vector<Message> parcels(cluster_.size());
    attempt([&] {
      std::vector<Message> made = explorer_.expand(batch);
      const auto isTooLong = [](const Message& sent) { return sent.size() > Cluster::longestMessage; };
      if (std::any_of(made.begin(), made.end(), isTooLong)) {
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
    attempt([&] { result_ = encode(explorer_.deliver(parcels)); });
  }

  Cluster& cluster_;
  Explorer& explorer_;
  std::string failure_;
  Message result_;
};

/// Ranks that are out of step would misread one another, so an exception in a conversation ends the process.
template <class Work>
auto withoutFail(const Work& work) noexcept { // NOLINT(bugprone-exception-escape)
  return work();
}

void obey(Cluster& cluster, Explorer& own) {
  while (true) {
    MessageReader details(cluster.receive(Cluster::leader));
    const auto order = details.get<Order>();
    if (order == Order::End) {
      return;
    }
    if (order == Order::Fetch) {
      const auto state = details.get<StateId>();
      reply(cluster, MessageWriter().put(own.store().parentOf(state)).putAll(own.store()[state]).take());
    } else {
      reply(cluster, Errand(cluster, own).carryOut(order, details));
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
    cluster_.send(rank, MessageWriter().put(Order::End).take());
  }
  cluster_.flush();
}

std::vector<Message> Team::command(const Message& order) {
  std::vector<Message> results = withoutFail([&] {
    broadcast(cluster_, order);
    MessageReader details(order);
    std::vector<Message> all = {Errand(cluster_, own_).carryOut(details.get<Order>(), details)};
    for (const unsigned rank : members_) {
      all.push_back(cluster_.receive(rank));
    }
    return all;
  });
  for (Message& result : results) {
    MessageReader reader(std::move(result));
    if (const auto failure = reader.getAll<std::string>(); !failure.empty()) {
      throw OutOfBudget(failure);
    }
    result = reader.getAll<Message>();
  }
  return results;
}

Tally Team::merge(const std::vector<Message>& tallies) {
  Tally total;
  for (const Message& each : tallies) {
    total.add(tallyIn(MessageReader(each)));
  }
  std::fill(statesPerRank_.begin(), statesPerRank_.end(), 0);
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    statesPerRank_[own_.rankOf(shard)] += total.sizes[shard];
  }
  return total;
}

Tally Team::start() {
  return merge(command(MessageWriter().put(Order::Start).take()));
}

Tally Team::run(const Batch& batch) {
  return merge(command(MessageWriter().put(Order::Run).put(batch.begin).put(batch.end).putAll(batch.found).take()));
}

std::uint64_t Team::countOwn() {
  std::uint64_t total = 0;
  for (const Message& count : command(MessageWriter().put(Order::Count).take())) {
    total += count.front();
  }
  return total;
}

const Team::Stored& Team::fetch(StateId state) {
  if (const auto known = fetched_.find(state); known != fetched_.end()) {
    return known->second;
  }
  const unsigned rank = own_.rankOf(StateStore::shardOf(state));
  if (rank == Cluster::leader) {
    return fetched_[state] = {own_.store().parentOf(state), own_.store()[state]};
  }
  cluster_.send(rank, MessageWriter().put(Order::Fetch).put(state).take());
  MessageReader reader(cluster_.receive(rank));
  cluster_.flush();
  return fetched_[state] = {reader.get<StateId>(), reader.getAll<std::vector<Word>>()};
}

} // namespace lowerc::backends
