// What can be ruled out in a net before it is searched.
#pragma once

#include "backends/engines/cover/counters/net.h"
#include "ir/analysis/pair_relation.h"

namespace lowerc::backends::counters {

/// Which places may be marked at the same time. The partners of a place are those that may have another token beside
/// one of its own. It errs only by allowing too much, and has no places if nothing is known.
using Pairs = ir::PairRelation;

/// Whether no reachable marking covers the vector.
bool excludes(const Pairs& pairs, const Vector& vector);
/// Knows nothing of a net with so many places that the table would not fit.
Pairs findPairs(const Net& net, const Resources& resources);

/// Removes the largest siphon that starts empty, and with it the transitions and targets that need a token there.
/// Returns the names of the places that were removed.
std::vector<std::string> removeDeadParts(Net& net);
/// The same for the places, transitions and targets that `pairs` excludes. Places are numbered anew, in `pairs` too.
std::vector<std::string> removeDeadParts(Net& net, Pairs& pairs);

} // namespace lowerc::backends::counters
