#pragma once

#include "backends/common/answer.h"
#include "backends/engines/explicit/cluster/team.h"

#include <memory>
#include <vector>

namespace lowerc::backends {

/// Breadth-first search of a flat model, which looks out for states that satisfy given conditions.
class Search {
public:
  /// It gives up on a state with more than `widest` joint actions, and on more initial states than that.
  Search(const FlatModel& flat, const Resources& resources, std::uint64_t widest);

  /// Asks for a nearest state that satisfies the flat `condition`, and from which `transition` is taken unless that is
  /// `none`. Returns the number to ask `found` with.
  std::size_t watch(const ir::Expr& condition, bool onlyIfStuck, ir::Id transition);
  /// To be called before `run`. The reduction, which may be null, must last as long as the search is used.
  void reduceBy(const Reduction* reduction) { explorer_.reduceBy(reduction); }
  /// To be called last before `run`. It sends the other ranks the `job` from which they are to make the same search and
  /// `follow`. If they do, each stores a part of the states, so that `store` will not do for a `Graph`.
  void shareOut(Cluster& cluster, const Message& job) { team_ = Team::gather(cluster, job, explorer_); }
  /// In place of `run`: serves the first rank's search until that is destroyed.
  void follow(Cluster& cluster) { Team::join(cluster, explorer_); }
  /// Explores until nothing is left, or it `hasEnough`. Throws `OutOfBudget`.
  void run(const std::function<bool()>& hasEnough);

  /// `noState` if there is none so far.
  StateId found(std::size_t watch) const { return found_[watch]; }
  const std::vector<StateId>& initialStates() const { return initial_; }
  Statistics statistics() const;
  /// The number of states that differ in more than their monitors.
  std::uint64_t countOwnStates() const;
  /// An approximate rule that has fired, or `none`.
  ir::Id approximateRule() const { return approximateRule_; }
  /// The rules that an assignment out of range has stopped, each with the variable or `none`.
  const Tally::Overflows& overflows() const { return overflows_; }

  const StateStore& store() const { return explorer_.store(); }
  Stepper& stepper() { return stepper_; }
  const Stepper& stepper() const { return stepper_; }
  const Resources& resources() const { return resources_; }

  /// A shortest path from an initial state.
  std::vector<StateId> pathTo(StateId state) const;
  /// The real states on a path, which under a symmetry is one of representatives.
  StateRun runAlong(const std::vector<StateId>& path) const;
  /// The steps between the states of any run, stored or not.
  ir::Trace traceThrough(const StateRun& run) const;

private:
  void record(const Tally& tally);
  ir::Step stepBetween(const Word* state, const Word* wanted) const;

  const Resources& resources_;
  Stepper stepper_;
  Explorer explorer_;
  /// Null unless the search is shared out.
  std::unique_ptr<Team> team_;
  Batch batch_;
  ShardCounts sizes_{};
  std::size_t bytes_ = 0;
  std::vector<StateId> found_;
  std::vector<StateId> initial_;
  Tally::Overflows overflows_;
  std::uint64_t transitions_ = 0;
  ir::Id approximateRule_ = ir::none;
  bool complete_ = false;
};

} // namespace lowerc::backends
