#include "backends/engines/cover/counters/net.h"

#include "ir/core/limits.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using ir::Id;

namespace {

[[noreturn]] void failOverflow() {
  throw OutOfBudget("a count outgrew 63 bits");
}

template <class List>
auto firstFrom(List& list, Id place) {
  return llvm::partition_point(list, [&](const auto& entry) { return entry.place < place; });
}

void addPart(Box part, std::vector<Box>& parts) {
  // Many parts of many places each would take gigabytes.
  constexpr std::size_t mostEntries = 4 * ir::limits::groundRules;
  if (parts.size() * (1 + part.low.size() + part.high.size()) > mostEntries) {
    throw OutOfBudget("a bound on a sum of counters can be met in too many ways");
  }
  parts.push_back(std::move(part));
}

/// The room between a place's bounds.
Count roomAt(const Box& box, Id place) {
  const Tokens* high = entryOf(box.high, place);
  return high != nullptr ? high->count - countAt(box.low, place) : omega;
}

bool canMakeUp(const Box& box, llvm::ArrayRef<Tokens> weights, Count deficit) {
  for (const auto& [place, weight] : weights) {
    if (roomAt(box, place) > (deficit - 1) / weight) {
      return true;
    }
    deficit -= roomAt(box, place) * weight;
  }
  return false;
}

/// Shares out `deficit`, by which the sum is too small, in every way. Each level of the recursion raises one more
/// place, so that its depth does not grow with the number of places.
void shareDeficit(const Box& box, llvm::ArrayRef<Tokens> weights, Count deficit, std::vector<Box>& parts) {
  for (; !weights.empty(); weights = weights.drop_front()) {
    const auto [place, weight] = weights.front();
    for (Count share = std::min((deficit - 1) / weight + 1, roomAt(box, place)); share > 0; --share) {
      const Count rest = deficit - times(share, weight);
      if (rest > 0 && !canMakeUp(box, weights.drop_front(), rest)) {
        break;
      }
      Box part = box;
      setCount(part.low, place, plus(countAt(box.low, place), share));
      if (rest > 0) {
        shareDeficit(part, weights.drop_front(), rest, parts);
      } else {
        addPart(std::move(part), parts);
      }
    }
  }
}

/// Shares out `slack`, by which the sum may exceed its least value, in every way.
void shareSlack(Box box, llvm::ArrayRef<Tokens> weights, Count slack, std::vector<Box>& parts) {
  for (; !weights.empty(); weights = weights.drop_front()) {
    const auto [place, weight] = weights.front();
    const Count low = countAt(box.low, place);
    const Count most = std::min(slack / weight, roomAt(box, place));
    const bool isLast = weights.size() == 1;
    for (Count share = most; share > 0 && !isLast; --share) {
      setCount(box.high, place, low + share);
      shareSlack(box, weights.drop_front(), slack - share * weight, parts);
    }
    setCount(box.high, place, isLast ? low + most : low);
  }
  addPart(std::move(box), parts);
}

} // namespace

Count plus(Count left, Count right) {
  Count sum = 0;
  if (__builtin_add_overflow(left, right, &sum) || sum == omega || sum <= -omega) {
    failOverflow();
  }
  return sum;
}

Count times(Count left, Count right) {
  Count product = 0;
  if (__builtin_mul_overflow(left, right, &product) || product == omega || product <= -omega) {
    failOverflow();
  }
  return product;
}

const Tokens* entryOf(const Vector& vector, Id place) {
  const auto found = firstFrom(vector, place);
  return found != vector.end() && found->place == place ? &*found : nullptr;
}

Count countAt(const Vector& vector, Id place) {
  const Tokens* entry = entryOf(vector, place);
  return entry != nullptr ? entry->count : 0;
}

void setCount(Vector& vector, Id place, Count count) {
  const auto found = firstFrom(vector, place);
  if (found != vector.end() && found->place == place) {
    found->count = count;
  } else {
    vector.insert(found, {place, count});
  }
}

Vector combined(const Vector& left, Count factor, const Vector& right) {
  Vector sum;
  sum.reserve(left.size() + right.size());
  auto rest = left.begin();
  for (const auto& [place, count] : right) {
    for (; rest != left.end() && rest->place < place; ++rest) {
      sum.push_back(*rest);
    }
    const Count own = rest != left.end() && rest->place == place ? (rest++)->count : 0;
    if (const Count total = plus(own, times(factor, count)); total != 0) {
      sum.push_back({place, total});
    }
  }
  sum.insert(sum.end(), rest, left.end());
  return sum;
}

void raiseTo(Vector& vector, const Vector& least) {
  for (const auto& [place, count] : least) {
    setCount(vector, place, std::max(count, countAt(vector, place)));
  }
}

Count weightedSum(const Vector& weights, const Vector& marking) {
  Count sum = 0;
  for (const auto& [place, weight] : weights) {
    sum = plus(sum, times(weight, countAt(marking, place)));
  }
  return sum;
}

bool isAtMost(const Vector& smaller, const Vector& larger) {
  return llvm::all_of(smaller, [&](const Tokens& each) { return each.count <= countAt(larger, each.place); });
}

bool respects(const Vector& marking, const Vector& high) {
  return llvm::all_of(high, [&](const Tokens& bound) { return countAt(marking, bound.place) <= bound.count; });
}

const Transfer* transferTo(const Transition& transition, Id place) {
  const auto found = firstFrom(transition.transfers, place);
  return found != transition.transfers.end() && found->place == place ? &*found : nullptr;
}

void addWithSumAtLeast(Box box, const Vector& weights, Count bound, std::vector<Box>& parts) {
  const Count deficit = plus(bound, -weightedSum(weights, box.low));
  if (deficit <= 0) {
    parts.push_back(std::move(box));
  } else {
    shareDeficit(box, weights, deficit, parts);
  }
}

void addWithSumAtMost(Box box, const Vector& weights, Count bound, std::vector<Box>& parts) {
  if (const Count slack = plus(bound, -weightedSum(weights, box.low)); slack >= 0) {
    shareSlack(std::move(box), weights, slack, parts);
  }
}

} // namespace lowerc::backends::counters
