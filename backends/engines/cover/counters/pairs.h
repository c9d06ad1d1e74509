#pragma once

#include "backends/engines/cover/counters/net.h"

#include <llvm/ADT/BitVector.h>

namespace lowerc::backends::counters {

/// Which places may be marked at the same time. It errs only by allowing too much.
struct Pairs {
  llvm::BitVector markable;
  /// For each place, those that may have another token beside one of its own. Empty if nothing is known.
  std::vector<llvm::BitVector> beside;

  /// Whether no reachable marking covers the vector.
  bool excludes(const Vector& vector) const;
};

/// Knows nothing of a net with so many places that the table would not fit.
Pairs findPairs(const Net& net, const Resources& resources);

} // namespace lowerc::backends::counters
