#pragma once

#include "backends/engines/explicit/states/explorer.h"

#include <unordered_map>

namespace lowerc::backends {

/// The explorers of all ranks, as the leader sees them: as one. A limit that any of them reaches throws `OutOfBudget`.
class Team {
public:
  struct Stored {
    StateId parent;
    std::vector<Word> words;
  };

  /// Sends the other ranks the job. Returns null unless each of them has made of it the search that `own` is.
  static std::unique_ptr<Team> gather(Cluster& cluster, const Message& job, Explorer& own);
  /// On another rank, one of these two answers a job. This one returns when the team is destroyed.
  static void join(Cluster& cluster, Explorer& own);
  static void decline(Cluster& cluster);

  Team(Cluster& cluster, Explorer& own) : cluster_(cluster), own_(own), statesPerRank_(cluster.size()) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  Tally start();
  Tally run(const Batch& batch);
  std::uint64_t countOwn();
  const Stored& fetch(StateId state);
  const std::vector<std::uint64_t>& statesPerRank() const { return statesPerRank_; }

private:
  Tally merge(const std::vector<Message>& tallies);
  /// Has all ranks carry out the order. Returns their results.
  std::vector<Message> command(const Message& order);

  Cluster& cluster_;
  Explorer& own_;
  std::vector<unsigned> members_;
  std::vector<std::uint64_t> statesPerRank_;
  std::unordered_map<StateId, Stored> fetched_;
};

} // namespace lowerc::backends
