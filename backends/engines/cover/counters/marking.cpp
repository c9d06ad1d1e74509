#include "backends/engines/cover/counters/marking.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

Count transferred(const Transfer& transfer, const Vector& before) {
  const auto isOmega = [&](const Tokens& source) { return countAt(before, source.place) == omega; };
  return llvm::any_of(transfer.sources, isOmega) ? omega
                                                 : plus(weightedSum(transfer.sources, before), transfer.constant);
}

} // namespace

void fire(const Transition& transition, const Vector& before, Vector& after) {
  after.clear();
  auto rest = before.begin();
  for (const auto& [place, shift] : transition.shifts) {
    for (; rest != before.end() && rest->place < place; ++rest) {
      after.push_back(*rest);
    }
    const Count own = rest != before.end() && rest->place == place ? (rest++)->count : 0;
    if (const Count total = own == omega ? omega : plus(own, shift); total != 0) {
      after.push_back({place, total});
    }
  }
  after.insert(after.end(), rest, before.end());
  if (transition.transfers.empty()) {
    return;
  }
  for (const Transfer& transfer : transition.transfers) {
    setCount(after, transfer.place, transferred(transfer, before));
  }
  std::erase_if(after, [](const Tokens& tokens) { return tokens.count == 0; });
}

BoxIndex::BoxIndex(std::size_t places, std::vector<const Box*> boxes)
    : boxes_(std::move(boxes)), filedUnder_(places), counts_(places) {
  std::vector<std::size_t> uses(places);
  for (const Box* box : boxes_) {
    for (const Tokens& need : box->low) {
      ++uses[need.place];
    }
  }
  const auto isRarer = [&](const Tokens& left, const Tokens& right) { return uses[left.place] < uses[right.place]; };
  for (Id id = 0; id < countOf(boxes_); ++id) {
    const Vector& needs = boxes_[id]->low;
    const auto rarest = std::min_element(needs.begin(), needs.end(), isRarer);
    (needs.empty() ? needingNothing_ : filedUnder_[rarest->place]).push_back(id);
  }
}

void BoxIndex::collect(const std::vector<Id>& candidates) {
  const auto isMet = [&](const Tokens& low) { return counts_[low.place] >= low.count; };
  const auto isKept = [&](const Tokens& high) { return counts_[high.place] <= high.count; };
  for (const Id id : candidates) {
    if (llvm::all_of(boxes_[id]->low, isMet) && llvm::all_of(boxes_[id]->high, isKept)) {
      found_.push_back(id);
    }
  }
  work_ += 4 + 6 * candidates.size();
}

const std::vector<Id>& BoxIndex::holding(const Vector& marking) {
  found_.clear();
  for (const Tokens& tokens : marking) {
    counts_[tokens.place] = tokens.count;
  }
  collect(needingNothing_);
  for (const Tokens& tokens : marking) {
    collect(filedUnder_[tokens.place]);
  }
  for (const Tokens& tokens : marking) {
    counts_[tokens.place] = 0;
  }
  return found_;
}

BoxIndex indexOfGuards(const Net& net) {
  return {net.places.size(), mapToVector(net.transitions, [](const Transition& each) { return &each.guard; })};
}

BoxIndex indexOfTargets(const Net& net) {
  return {net.places.size(), mapToVector(net.targets, [](const Box& target) { return &target; })};
}

} // namespace lowerc::backends::counters
