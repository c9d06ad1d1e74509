// Level-synchronous breadth-first search. A level is taken in batches, each with the next few states of every shard.
// They are cut without regard to the number of threads or ranks, so ids, counts and traces are the same for any number.
#include "backends/engines/explicit/search.h"

#include "backends/common/budget.h"
#include "ir/core/ranges.h"

#include <numeric>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Fewer where each may have many long successors, to bound those that wait to be stored.
std::uint32_t statesPerShardAndBatch(const Stepper& stepper) {
  constexpr std::size_t wordsPerShard = std::size_t{1} << 20U;
  if (!stepper.joint().empty()) {
    return 16;
  }
  const std::size_t wordsPerState = (stepper.mostEnabled() + 1) * (stepper.layout().words() + 2);
  return std::clamp<std::size_t>(wordsPerShard / wordsPerState, 1, 2048);
}

} // namespace

Search::Search(const FlatModel& flat, const Resources& resources, std::uint64_t widest)
    : resources_(resources), stepper_(flat, widest), explorer_(stepper_, resources, widest) {}

std::size_t Search::watch(const Expr& condition, bool onlyIfStuck, Id transition) {
  found_.push_back(noState);
  return explorer_.watch(condition, onlyIfStuck, transition);
}

void Search::run(const std::function<bool()>& hasEnough) {
  const std::uint32_t most = statesPerShardAndBatch(stepper_);
  record(team_ ? team_->start() : explorer_.start());
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    for (std::size_t position = 0; position < sizes_[shard]; ++position) {
      initial_.push_back(StateStore::idOf(shard, position));
    }
  }
  for (ShardCounts levelEnd = sizes_; batch_.end != levelEnd; levelEnd = sizes_) {
    while (batch_.end != levelEnd) {
      if (hasEnough()) {
        return;
      }
      checkBudget(resources_, bytes_);
      resources_.showCount(std::reduce(sizes_.begin(), sizes_.end(), std::uint64_t{0}), "states");
      batch_.begin = batch_.end;
      for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
        batch_.end[shard] = std::min(batch_.begin[shard] + most, levelEnd[shard]);
      }
      record(team_ ? team_->run(batch_) : explorer_.run(batch_));
    }
  }
  complete_ = true;
  explorer_.dropScratch();
}

void Search::record(const Tally& tally) {
  sizes_ = tally.sizes;
  bytes_ = tally.bytes;
  transitions_ += tally.transitions;
  if (approximateRule_ == none) {
    approximateRule_ = tally.approximateRule;
  }
  overflows_.insert(tally.overflows.begin(), tally.overflows.end());
  batch_.found.clear();
  for (const auto& [watch, state] : tally.hits) {
    if (found_[watch] == noState) {
      found_[watch] = state;
      batch_.found.push_back(watch);
    }
  }
}

Statistics Search::statistics() const {
  if (!team_) {
    return {store().size(), transitions_, complete_};
  }
  const std::vector<std::uint64_t>& shares = team_->statesPerRank();
  return {std::accumulate(shares.begin(), shares.end(), std::uint64_t{0}), transitions_, complete_, "", shares};
}

std::uint64_t Search::countOwnStates() const {
  return team_ ? team_->countOwn() : store().countOwn(resources_.threads);
}

std::vector<StateId> Search::pathTo(StateId state) const {
  std::vector<StateId> path;
  for (; state != noState; state = team_ ? team_->fetch(state).parent : store().parentOf(state)) {
    path.push_back(state);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

StateRun Search::runAlong(const std::vector<StateId>& path) const {
  StateRun run = mapToVector(path, [&](StateId id) { return team_ ? team_->fetch(id).words : store()[id]; });
  if (const Reduction* reduction = explorer_.reduction(); reduction != nullptr) {
    reduction->unwind(run);
  }
  return run;
}

Trace Search::traceThrough(const StateRun& run) const {
  const FlatModel& flat = stepper_.flat();
  Trace trace;
  for (Id id = 0; id < countOf(flat.variables()); ++id) {
    const Variable& variable = flat.variables()[id];
    if (!variable.initial && variable.cell.object != none) {
      trace.start.emplace_back(variable.cell, stepper_.layout().valueOf(id, run.front().data()));
    }
  }
  for (std::size_t index = 1; index < run.size(); ++index) {
    trace.steps.push_back(stepBetween(run[index - 1].data(), run[index].data()));
  }
  return trace;
}

Step Search::stepBetween(const Word* state, const Word* wanted) const {
  std::vector<Word> next(store().words());
  // Of several transitions between two states, an exact one makes the better evidence.
  std::set<std::pair<bool, std::uint32_t>> between;
  stepper_.forEachSuccessor(state, next.data(), [&](std::uint32_t transition) {
    if (sameWords(next.data(), wanted, next.size())) {
      between.emplace(explorer_.isApproximate(transition), transition);
    }
  });
  const std::uint32_t best = between.begin()->second;
  std::optional<Step> step;
  for (const JointStepper& joint : stepper_.joint()) {
    joint.forEachFiring(state, next.data(), [&](const JointStepper::Firing& firing) {
      if (!step && joint.transition() == best && firing.hasStep && sameWords(next.data(), wanted, next.size())) {
        step = joint.stepOf(firing);
      }
    });
  }
  return step.value_or(stepper_.flat().transitions[best].step);
}

} // namespace lowerc::backends
