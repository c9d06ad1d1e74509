#include "backends/engines/cover/counters/state_equation.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

Vector leastEffect(const Transition& transition) {
  Vector effect = transition.shifts;
  for (const Transfer& transfer : transition.transfers) {
    const Count after = plus(weightedSum(transfer.sources, transition.guard.low), transfer.constant);
    if (const Count change = plus(after, -countAt(transition.guard.low, transfer.place)); change != 0) {
      setCount(effect, transfer.place, change);
    }
  }
  return effect;
}

/// What one more token does, for each place that a transfer reads and that the guard does not fix.
std::vector<Vector> effectsPerToken(const Transition& transition) {
  std::map<Id, Vector> images;
  for (const Transfer& transfer : transition.transfers) {
    for (const Tokens& source : transfer.sources) {
      images[source.place].push_back({transfer.place, source.count});
    }
  }
  std::vector<Vector> effects;
  for (const auto& [place, image] : images) {
    const Tokens* high = entryOf(transition.guard.high, place);
    if (high == nullptr || high->count > countAt(transition.guard.low, place)) {
      effects.push_back(combined(image, transferTo(transition, place) != nullptr ? -1 : 0, {{place, 1}}));
    }
  }
  return effects;
}

} // namespace

StateEquation::StateEquation(const Net& net) : isOpen_(net.places.size()) {
  std::map<Vector, Id> known;
  const auto add = [&](Vector effect) {
    if (llvm::none_of(effect, [](const Tokens& change) { return change.count > 0; })) {
      return none;
    }
    const auto [entry, isNew] = known.try_emplace(effect, countOf(effects_));
    return isNew ? append(effects_, std::move(effect)) : entry->second;
  };
  for (const Transition& transition : net.transitions) {
    effectOf_.push_back(add(leastEffect(transition)));
    for (const auto& each : effectsPerToken(transition)) {
      add(each);
    }
  }
  for (const Start& start : net.starts) {
    for (const Tokens& tokens : start.most) {
      isOpen_[tokens.place] = isOpen_[tokens.place] || tokens.count == omega;
    }
  }
}

Simplex StateEquation::program(const std::vector<Vector>& extra, const std::vector<bool>& isIgnored) const {
  const Id places = countOf(isOpen_);
  std::vector<SparseColumn> columns;
  for (const Vector& vector : llvm::concat<const Vector>(effects_, extra)) {
    SparseColumn& column = columns.emplace_back();
    for (const auto& [place, count] : vector) {
      if (place == places || !isIgnored[place]) {
        column.push_back({place, static_cast<double>(count)});
      }
    }
  }
  return {places + 1, std::move(columns)};
}

} // namespace lowerc::backends::counters
