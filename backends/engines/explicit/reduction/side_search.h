#pragma once

#include "backends/common/answer.h"
#include "backends/engines/explicit/states/reduction.h"
#include "backends/engines/explicit/states/stepper.h"
#include "ir/core/work_budget.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

#include <optional>

namespace lowerc::backends::reduction {

/// A small breadth-first search on one thread, which keeps its edges and whose caller picks the steps.
class SideSearch {
public:
  using Index = std::uint32_t;
  using Select = std::function<void(const Word*, std::vector<std::uint32_t>&)>;
  using Canonicalise = std::function<void(Word*)>;

  /// Without `select` it takes every step.
  SideSearch(const Stepper& stepper, const Resources& resources, Select select, Canonicalise canonicalise = nullptr);

  /// Expands one state after another while `goesOn` says so of it, and while there are at most `mostStates`. Returns
  /// whether it has expanded all. Another call goes on where this one has stopped. Throws `OutOfBudget`.
  bool run(std::uint64_t mostStates, const std::function<bool(Index)>& goesOn);

  /// What it has done so far, apart from `select` and `canonicalise`.
  ir::Work work() const { return work_; }
  /// The part of that for each state that it stores.
  ir::Work workToStore() const { return 2 * sizeof(Visit) + next_.size() * sizeof(Word); }
  Index size() const { return states_.size(); }
  const Word* operator[](Index state) const { return states_[state].words.data(); }
  StateRun runTo(Index state) const;
  /// Whether every state has a path to one that passes the test.
  bool canAllReach(const std::function<bool(const Word*)>& test) const;

private:
  struct Visit {
    llvm::ArrayRef<Word> words;
    std::uint32_t depth = 0;
    /// The first is the one that it was found from, unless it is initial.
    llvm::SmallVector<Index, 2> predecessors;
  };

  Visit& visit(std::vector<Word>& state, std::uint32_t depth);
  void expand(Index state);

  const Stepper& stepper_;
  const Resources& resources_;
  Select select_;
  Canonicalise canonicalise_;
  llvm::BumpPtrAllocator memory_;
  llvm::DenseMap<llvm::ArrayRef<Word>, Index> indexes_;
  std::vector<Visit> states_;
  std::uint64_t starts_ = 0;
  Index expanded_ = 0;
  ir::Work work_ = 0;
  std::vector<Word> next_;
  std::vector<std::uint32_t> enabled_;
};

/// The search that leaves nothing out, run a little at a time beside a costly reduction. Once it has ended, all that
/// the reduction could save is known to be less than what the reduction has cost.
class PlainTrial {
public:
  PlainTrial(const Stepper& stepper, const Resources& resources)
      : search_(std::in_place, stepper, resources, nullptr) {}

  /// Goes on until it has done this much work in all. False for ever once the graph has proved to be large.
  bool endsWithin(ir::Work work);

private:
  std::optional<SideSearch> search_;
};

} // namespace lowerc::backends::reduction
