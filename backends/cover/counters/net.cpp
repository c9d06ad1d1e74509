#include "backends/cover/counters/net.h"

#include "backends/budget.h"
#include "ir/limits.h"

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

/// Each level of the recursion raises one more place, so that its depth does not grow with the number of places.
void spreadDeficit(const Vector& base, llvm::ArrayRef<Tokens> weights, Count deficit, std::vector<Vector>& raised) {
  for (; !weights.empty(); weights = weights.drop_front()) {
    const auto [place, weight] = weights.front();
    const Count enough = (deficit - 1) / weight + 1;
    Vector next = base;
    setCount(next, place, plus(countAt(base, place), enough));
    if (raised.size() >= ir::limits::groundRules) {
      throw OutOfBudget("a sum of counters can reach its bound in more than " +
                        std::to_string(ir::limits::groundRules) + " ways");
    }
    raised.push_back(next);
    for (Count added = enough - 1; added > 0 && weights.size() > 1; --added) {
      setCount(next, place, countAt(base, place) + added);
      spreadDeficit(next, weights.drop_front(), deficit - added * weight, raised);
    }
  }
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

void raiseSum(const Vector& base, const Vector& weights, Count wanted, std::vector<Vector>& raised) {
  const Count deficit = plus(wanted, -weightedSum(weights, base));
  if (deficit <= 0) {
    raised.push_back(base);
  } else {
    spreadDeficit(base, weights, deficit, raised);
  }
}

} // namespace lowerc::backends::counters
