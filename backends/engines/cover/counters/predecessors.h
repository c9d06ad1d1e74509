#pragma once

#include "backends/engines/cover/counters/net.h"

namespace lowerc::backends::counters {

/// The markings from which the transition leads into `after`.
std::vector<Box> predecessors(const Transition& transition, const Box& after);

/// Finds the transitions that can lead into a box from outside it.
class Entrances {
public:
  explicit Entrances(const Net& net);

  /// Each once, the last of the net first.
  std::vector<ir::Id> into(const Box& box) const;

private:
  /// For each place, the transitions that can leave more tokens there than they found, and fewer.
  std::vector<std::vector<ir::Id>> raising_;
  std::vector<std::vector<ir::Id>> lowering_;
};

} // namespace lowerc::backends::counters
