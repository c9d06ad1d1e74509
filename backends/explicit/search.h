#pragma once

#include "backends/answer.h"
#include "backends/explicit/reduction.h"
#include "backends/explicit/state_store.h"
#include "backends/explicit/stepper.h"

#include <array>
#include <set>
#include <span>
#include <vector>

namespace lowerc::backends {

/// Breadth-first search of a flat model, which looks out for states that satisfy given conditions.
class Search {
public:
  /// It gives up on a state with more than `widest` joint actions, and on more initial states than that.
  Search(const FlatModel& flat, const Resources& resources, std::uint64_t widest);

  /// Asks for a nearest state that satisfies the flat `condition`. Returns the number to ask `found` with.
  std::size_t watch(const ir::Expr& condition, bool onlyIfStuck);
  /// The same for a state from which `transition` is taken.
  std::size_t watchFiring(const ir::Expr& condition, ir::Id transition);
  /// To be called before `run`. The reduction, which may be null, must last as long as the search is used.
  void reduceBy(const Reduction* reduction) { reduction_ = reduction; }
  /// Explores until nothing is left, or it `hasEnough`. Throws `OutOfBudget`.
  void run(const std::function<bool()>& hasEnough);

  /// `noState` if there is none so far.
  StateId found(std::size_t watch) const { return watches_[watch].found; }
  const std::vector<StateId>& initialStates() const { return initial_; }
  Statistics statistics() const { return {store_.size(), transitions_, complete_}; }
  /// An approximate rule that has fired, or `none`.
  ir::Id approximateRule() const { return approximateRule_; }
  /// The rules that an assignment out of range has stopped, each with the variable or `none`.
  using Overflows = std::set<std::pair<ir::Id, ir::Id>>;
  const Overflows& overflows() const { return overflows_; }

  const StateStore& store() const { return store_; }
  Stepper& stepper() { return stepper_; }
  const Stepper& stepper() const { return stepper_; }
  const Resources& resources() const { return resources_; }

  /// A shortest path from an initial state.
  std::vector<StateId> pathTo(StateId state) const;
  /// The real states on a path, which under a symmetry is one of representatives.
  StateRun runAlong(const std::vector<StateId>& path) const;
  /// The steps between the states of any run, stored or not.
  ir::Trace traceThrough(const StateRun& run) const;
  ir::Trace traceOf(const std::vector<StateId>& path) const { return traceThrough(runAlong(path)); }
  /// A shortest run to what the watch has found.
  ir::Trace traceTo(std::size_t watch) const;

private:
  struct Watch {
    Program::Entry condition;
    bool onlyIfStuck;
    ir::Id transition = ir::none;
    StateId found = noState;
  };
  /// What is to be noted when a transition is taken.
  struct Interest {
    /// Its rule, if that is approximate.
    ir::Id approximateRule = ir::none;
    std::vector<std::size_t> watches;
  };
  /// Successors bound for one shard: the tag and parent in one word, then the state.
  struct Outbox {
    std::vector<Word> words;
    std::size_t used = 0;
  };
  /// What one task produces from its part of the frontier.
  struct Harvest {
    std::array<Outbox, StateStore::shardCount> outboxes;
    std::vector<std::pair<std::size_t, StateId>> sightings;
    std::vector<std::size_t> open;
    std::vector<Word> scratch;
    std::unique_ptr<Reduction::Worker> reducer;
    Overflows overflows;
    std::uint64_t transitions = 0;
    ir::Id approximateRule = ir::none;
  };

  void addInitialStates();
  std::vector<StateId> takeFrontier();
  void runBatch(std::span<const StateId> states);
  void expand(std::span<const StateId> states, Harvest& harvest) const;
  void notice(StateId id, const Interest& interest, Harvest& harvest) const;
  void look(StateId id, bool stuck, Harvest& harvest) const;
  void deliver(unsigned shard, std::size_t harvests);
  void record(const Harvest& harvest);
  ir::Step stepBetween(const Word* state, const Word* wanted) const;

  const Resources& resources_;
  std::uint64_t widest_;
  const Reduction* reduction_ = nullptr;
  Stepper stepper_;
  StateStore store_;
  std::vector<Interest> interests_;
  std::size_t statesPerTask_;
  std::vector<Harvest> harvests_;
  std::vector<Watch> watches_;
  std::vector<std::size_t> open_;
  std::array<std::size_t, StateStore::shardCount> queued_{};
  std::vector<StateId> initial_;
  Overflows overflows_;
  std::uint64_t transitions_ = 0;
  ir::Id approximateRule_ = ir::none;
  bool complete_ = false;
};

} // namespace lowerc::backends
