#include "backends/engines/explicit/target_tracker.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends {

using namespace ir;

std::size_t TargetTracker::watch(const Expr& condition, bool onlyIfStuck, Id transition) {
  transitions_.push_back(transition);
  if (!reduces_) {
    return search_.watch(condition, onlyIfStuck, transition);
  }
  reduction::Watch& added = watches_.emplace_back(reduction::Watch{condition, onlyIfStuck});
  if (transition != none) {
    // A reduced search may pass the state without taking the transition.
    added.condition = search_.stepper().flat().transitions[transition].isPossible() && condition;
  }
  return search_.watch(added.condition, onlyIfStuck, none);
}

void TargetTracker::prepare(std::uint64_t mostStates) try {
  if (reduces_) {
    reducer_ = std::make_unique<reduction::Reducer>(search_.stepper(), watches_, search_.resources(), mostStates);
    if (!reducer_->selects() && !reducer_->permutes()) {
      reducer_.reset();
    }
    search_.reduceBy(reducer_.get());
  }
} catch (const Error&) {
  reduces_ = false; // The analysis needs too much work, or too large an expression.
}

bool TargetTracker::hasFound(std::size_t watch) const {
  const auto isFound = [&](std::size_t each) { return search_.found(each) != noState; };
  return reducer_ ? llvm::any_of(reducer_->orbitOf(watch), isFound) : isFound(watch);
}

std::pair<std::size_t, std::size_t> TargetTracker::nearestImage(std::size_t watch) const {
  std::pair<std::size_t, std::size_t> best(watch, SIZE_MAX);
  const std::vector<std::size_t> orbit = reducer_ ? reducer_->orbitOf(watch) : std::vector{watch};
  for (const std::size_t image : orbit) {
    const std::size_t length = search_.found(image) == noState ? SIZE_MAX : search_.pathTo(search_.found(image)).size();
    if (length < best.second) {
      best = std::pair(image, length);
    }
  }
  return best;
}

TargetTracker::Hit TargetTracker::nearest(std::vector<std::size_t> watches) const {
  std::erase_if(watches, [&](std::size_t watch) { return !hasFound(watch); });
  std::size_t watch = watches.front();
  std::pair<std::size_t, std::size_t> image(watch, SIZE_MAX);
  for (const std::size_t each : watches) {
    if (const auto candidate = nearestImage(each); candidate.second < image.second) {
      watch = each;
      image = candidate;
    }
  }
  StateRun run = search_.runAlong(search_.pathTo(search_.found(image.first)));
  if (reducer_) {
    reducer_->carry(run, image.first, watch);
    reducer_->shorten(watches, watch, run);
  }
  Hit hit{search_.traceThrough(run), run.back()};
  if (transitions_[watch] != none) {
    hit.trace.steps.push_back(search_.stepper().flat().transitions[transitions_[watch]].step);
  }
  return hit;
}

std::vector<TargetTracker::Hit> TargetTracker::passing(const std::vector<std::size_t>& watches) const {
  std::vector<Hit> hits;
  std::set<StateId> passed;
  // Later goals tend to lie beyond the earlier ones.
  for (const std::size_t watch : llvm::reverse(watches)) {
    if (!hasFound(watch) || passed.contains(search_.found(watch))) {
      continue;
    }
    const std::size_t image = nearestImage(watch).first;
    const std::vector<StateId> path = search_.pathTo(search_.found(image));
    StateRun run = search_.runAlong(path);
    if (reducer_ && reducer_->permutes()) {
      reducer_->carry(run, image, watch);
    } else {
      passed.insert(path.begin(), path.end());
    }
    hits.push_back({search_.traceThrough(run), run.back()});
  }
  return hits;
}

} // namespace lowerc::backends
