#pragma once

#include "backends/common/answer.h"
#include "backends/common/cluster.h"
#include "backends/engines/explicit/states/reduction.h"
#include "backends/engines/explicit/states/state_store.h"
#include "backends/engines/explicit/states/stepper.h"

#include <array>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace lowerc::backends {

using ShardCounts = std::array<std::uint32_t, StateStore::shardCount>;

/// The states to expand next, by their positions in each shard.
struct Batch {
  ShardCounts begin{};
  ShardCounts end{};
  /// The watches that the batch before has satisfied.
  std::vector<std::size_t> found;
};

/// What a batch has brought.
struct Tally {
  using Overflows = std::set<std::pair<ir::Id, ir::Id>>;

  /// These two are of all that is stored by now.
  ShardCounts sizes{};
  std::size_t bytes = 0;
  std::uint64_t transitions = 0;
  ir::Id approximateRule = ir::none;
  Overflows overflows;
  /// Watches with states that satisfy them, in the order of the batch.
  std::vector<std::pair<std::size_t, StateId>> hits;

  /// For a later part of the same batch. Where that is another rank's, `bytes` is the larger.
  void add(const Tally& later);
};

/// One process's part of a search: it holds the states of its shards, expands them, and stores their successors.
class Explorer {
public:
  Explorer(Stepper& stepper, const Resources& resources, std::uint64_t mostInitial);

  // These three are to be called before `start`.
  /// The `transition` is `none` for a condition on states alone.
  std::size_t watch(const ir::Expr& condition, bool onlyIfStuck, ir::Id transition);
  void reduceBy(const Reduction* reduction) { reduction_ = reduction; }
  void takeShare(unsigned rank, unsigned ranks);

  /// Stores the initial states.
  Tally start();
  /// For a process that has all shards.
  Tally run(const Batch& batch) { return deliver(expand(batch)); }
  /// The first half of a batch. Returns, for each rank, the successors that are in its shards.
  std::vector<Message> expand(const Batch& batch);
  /// The second half, with what each rank has returned for this one.
  Tally deliver(const std::vector<Message>& parcels);
  void dropScratch() { harvests_.clear(); }

  const StateStore& store() const { return store_; }
  const Resources& resources() const { return resources_; }
  unsigned rankOf(unsigned shard) const { return shard * ranks_ / StateStore::shardCount; }
  bool isApproximate(std::uint32_t transition) const { return interests_[transition].approximateRule != ir::none; }
  const Reduction* reduction() const { return reduction_; }
  /// Tells whether two processes have made the same search.
  Word digest() const;

private:
  struct Watch {
    ir::Expr condition;
    bool onlyIfStuck;
    ir::Id transition;
    Program::Entry test = Program::always;
    bool isOpen = true;
  };
  /// What is to be noted when a transition is taken.
  struct Interest {
    /// Its rule, if that is approximate.
    ir::Id approximateRule = ir::none;
    std::vector<std::size_t> watches;
  };
  /// Successors bound for one shard.
  class Outbox {
  public:
    void add(Letter letter) {
      constexpr std::size_t lettersAhead = 8;
      if (used_ + lettersAhead >= letters_.size()) {
        grow();
      }
      // A processor does not follow as many streams by itself as there are shards.
      __builtin_prefetch(&letters_[used_ + lettersAhead], 1);
      letters_[used_++] = letter;
    }
    /// They last until the next is added.
    std::span<const Letter> take() { return std::span(letters_).first(std::exchange(used_, 0)); }

  private:
    [[gnu::noinline]] void grow() { letters_.resize(used_ + used_ / 4 + 16); }

    std::vector<Letter> letters_;
    std::size_t used_ = 0;
  };
  /// What one task produces.
  struct alignas(64) Harvest {
    std::array<Outbox, StateStore::shardCount> outboxes;
    /// For each other rank: a parent and then a state, again and again. Keys would mean nothing there.
    std::vector<Message> parcels;
    std::unique_ptr<Reduction::Worker> reducer;
    Tally tally;
  };
  class Expansion;

  void compileWatches();
  void addInitialStates();
  /// Makes sure of so many harvests.
  void provide(std::size_t harvests);
  void unpack(std::span<const Word> sent, Harvest& harvest) const;
  Tally takeStock() const;

  Stepper& stepper_;
  const Resources& resources_;
  std::uint64_t mostInitial_;
  const Reduction* reduction_ = nullptr;
  unsigned rank_ = 0;
  unsigned ranks_ = 1;
  StateStore store_;
  std::vector<Interest> interests_;
  std::vector<Watch> watches_;
  /// The alternatives of the watches that any state can satisfy, and the watch of each.
  GuardIndex alternatives_;
  std::vector<std::size_t> watchOf_;
  /// It knows which of them are still wanted.
  GuardIndex::Memory tracker_ = GuardIndex::Memory(alternatives_);
  std::vector<std::size_t> stuckWatches_;
  std::vector<StateId> states_;
  std::vector<Harvest> harvests_;
  /// How many harvests the batch's own states have filled.
  std::size_t tasks_ = 0;
};

} // namespace lowerc::backends
