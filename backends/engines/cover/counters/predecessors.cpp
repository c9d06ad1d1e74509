#include "backends/engines/cover/counters/marking.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

/// What the guard and the places without a transfer ask for. Nothing if that is contradictory.
std::optional<Box> beforeShifts(const Transition& transition, const Box& after) {
  Box before{{}, transition.guard.high};
  before.low.reserve(after.low.size() + transition.guard.low.size());
  for (const auto& [place, count] : after.low) {
    const Count needed = plus(count, -countAt(transition.shifts, place));
    if (needed > 0 && transferTo(transition, place) == nullptr) {
      before.low.push_back({place, needed});
    }
  }
  raiseTo(before.low, transition.guard.low);
  for (const auto& [place, count] : after.high) {
    if (transferTo(transition, place) == nullptr) {
      const Tokens* known = entryOf(before.high, place);
      const Count allowed = plus(count, -countAt(transition.shifts, place));
      setCount(before.high, place, known != nullptr ? std::min(known->count, allowed) : allowed);
    }
  }
  return respects(before.low, before.high) ? std::optional(std::move(before)) : std::nullopt;
}

} // namespace

std::vector<Box> predecessors(const Transition& transition, const Box& after) {
  std::vector<Box> boxes;
  if (std::optional<Box> before = beforeShifts(transition, after)) {
    boxes.push_back(std::move(*before));
  }
  for (const Transfer& transfer : transition.transfers) {
    if (const Tokens* low = entryOf(after.low, transfer.place)) {
      for (Box& box : std::exchange(boxes, {})) {
        addWithSumAtLeast(std::move(box), transfer.sources, plus(low->count, -transfer.constant), boxes);
      }
    }
    if (const Tokens* high = entryOf(after.high, transfer.place)) {
      for (Box& box : std::exchange(boxes, {})) {
        addWithSumAtMost(std::move(box), transfer.sources, plus(high->count, -transfer.constant), boxes);
      }
    }
  }
  return boxes;
}

Entrances::Entrances(const Net& net) : raising_(net.places.size()), lowering_(net.places.size()) {
  for (Id id = 0; id < countOf(net.transitions); ++id) {
    for (const Tokens& shift : net.transitions[id].shifts) {
      (shift.count > 0 ? raising_ : lowering_)[shift.place].push_back(id);
    }
    for (const Transfer& transfer : net.transitions[id].transfers) {
      lowering_[transfer.place].push_back(id);
      if (transfer.constant > 0 || !transfer.sources.empty()) {
        raising_[transfer.place].push_back(id);
      }
    }
  }
}

std::vector<Id> Entrances::into(const Box& box) const {
  std::vector<Id> transitions;
  for (const Tokens& low : box.low) {
    llvm::append_range(transitions, raising_[low.place]);
  }
  for (const Tokens& high : box.high) {
    llvm::append_range(transitions, lowering_[high.place]);
  }
  llvm::sort(transitions, std::greater());
  transitions.erase(std::unique(transitions.begin(), transitions.end()), transitions.end());
  return transitions;
}

} // namespace lowerc::backends::counters
