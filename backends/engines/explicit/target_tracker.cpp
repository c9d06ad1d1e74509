#include "backends/engines/explicit/target_tracker.h"

#include "backends/engines/explicit/reduction/reducer.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends {

using namespace ir;

TargetTracker::TargetTracker(Search& search, bool reduces) : search_(search), reduces_(reduces) {}

TargetTracker::~TargetTracker() = default;

std::size_t TargetTracker::watch(const Expr& condition, bool onlyIfStuck) {
  watches_.push_back({condition, onlyIfStuck});
  transitions_.push_back(none);
  return search_.watch(condition, onlyIfStuck);
}

std::size_t TargetTracker::watchFiring(const Expr& condition, Id transition) {
  transitions_.push_back(transition);
  if (!reduces_) {
    return search_.watchFiring(condition, transition);
  }
  // A reduced search may pass the state without taking the transition.
  watches_.push_back({search_.stepper().flat().transitions[transition].isPossible() && condition});
  return search_.watch(watches_.back().condition, false);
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

std::vector<std::size_t> TargetTracker::orbitOf(std::size_t watch) const {
  return reducer_ ? reducer_->orbitOf(watch) : std::vector{watch};
}

bool TargetTracker::hasFound(std::size_t watch) const {
  const auto isFound = [&](std::size_t each) { return search_.found(each) != noState; };
  return reducer_ ? llvm::any_of(reducer_->orbitOf(watch), isFound) : isFound(watch);
}

std::pair<std::size_t, std::size_t> TargetTracker::nearestImage(std::size_t watch) const {
  std::pair<std::size_t, std::size_t> best(watch, SIZE_MAX);
  for (const std::size_t image : orbitOf(watch)) {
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
