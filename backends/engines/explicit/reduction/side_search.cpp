#include "backends/engines/explicit/reduction/side_search.h"

#include "backends/common/budget.h"

namespace lowerc::backends::reduction {

SideSearch::SideSearch(const Stepper& stepper, const Resources& resources, Select select, Canonicalise canonicalise)
    : stepper_(stepper), resources_(resources), select_(std::move(select)), canonicalise_(std::move(canonicalise)),
      next_(stepper.layout().words()) {}

SideSearch::Visit& SideSearch::visit(std::vector<Word>& state, std::uint32_t depth) {
  if (canonicalise_) {
    canonicalise_(state.data());
  }
  work_ += ir::cost::insert + state.size();
  if (const auto known = indexes_.find(state); known != indexes_.end()) {
    return states_[known->second];
  }
  work_ += workToStore();
  const llvm::ArrayRef<Word> words = llvm::ArrayRef<Word>(state).copy(memory_);
  indexes_.try_emplace(words, size());
  return states_.emplace_back(Visit{words, depth});
}

void SideSearch::expand(Index state) {
  const Word* words = (*this)[state];
  enabled_.clear();
  stepper_.forEachSuccessor(words, next_.data(), [&](std::uint32_t transition) { enabled_.push_back(transition); });
  work_ += ir::cost::make + stepper_.flat().transitions.size() / 16 + enabled_.size() * next_.size();
  if (select_) {
    select_(words, enabled_);
  }
  for (const std::uint32_t transition : enabled_) {
    stepper_.fire(transition, words, next_.data());
    visit(next_, states_[state].depth + 1).predecessors.push_back(state);
  }
}

bool SideSearch::run(std::uint64_t mostStates, const std::function<bool(Index)>& goesOn) {
  constexpr Index statesBetweenChecks = 16;
  if (states_.empty()) {
    stepper_.forEachInitial([&](const Word* initial) {
      std::copy_n(initial, next_.size(), next_.begin());
      visit(next_, 0);
      return ++starts_ <= mostStates;
    });
  }
  for (; expanded_ < size(); ++expanded_) {
    if (std::max<std::uint64_t>(starts_, size()) > mostStates || !goesOn(expanded_)) {
      return false;
    }
    if (expanded_ % statesBetweenChecks == statesBetweenChecks - 1) {
      checkBudget(resources_, memory_.getTotalMemory() + indexes_.getMemorySize() + states_.capacity() * sizeof(Visit));
    }
    expand(expanded_);
  }
  return true;
}

StateRun SideSearch::runTo(Index state) const {
  StateRun run = {states_[state].words.vec()};
  while (states_[state].depth > 0) {
    state = states_[state].predecessors.front();
    run.push_back(states_[state].words.vec());
  }
  std::reverse(run.begin(), run.end());
  return run;
}

bool SideSearch::canAllReach(const std::function<bool(const Word*)>& test) const {
  std::vector<bool> canReach(size());
  std::vector<Index> queue;
  for (Index state = 0; state < size(); ++state) {
    canReach[state] = test((*this)[state]);
    if (canReach[state]) {
      queue.push_back(state);
    }
  }
  for (std::size_t index = 0; index < queue.size(); ++index) {
    for (const Index source : states_[queue[index]].predecessors) {
      if (!canReach[source]) {
        canReach[source] = true;
        queue.push_back(source);
      }
    }
  }
  return queue.size() == size();
}

bool PlainTrial::endsWithin(ir::Work work) {
  constexpr ir::Work mostWork = 100'000'000;
  if (!search_) {
    return false;
  }
  const std::uint64_t mostStates = mostWork / search_->workToStore();
  try {
    const auto goesOn = [&](SideSearch::Index) { return search_->work() < std::min(work, mostWork); };
    if (search_->run(mostStates, goesOn)) {
      return true;
    }
    if (search_->work() >= mostWork || search_->size() > mostStates) {
      search_.reset();
    }
  } catch (const OutOfBudget&) {
    search_.reset(); // The reduced search may still fit into the memory.
  }
  return false;
}

} // namespace lowerc::backends::reduction
