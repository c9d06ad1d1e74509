// How transitions fire, forwards from a marking and backwards from a box.
#pragma once

#include "backends/engines/cover/counters/net.h"

namespace lowerc::backends::counters {

/// Markings may have `omega`, which meets every lower bound and no upper one.
inline bool isIn(const Vector& marking, const Box& box) {
  return isAtMost(box.low, marking) && respects(marking, box.high);
}

/// The marking after a transition that is enabled. `after` is only passed in so that its memory is used again.
void fire(const Transition& transition, const Vector& before, Vector& after);

/// Finds the boxes that hold a marking without trying all: each is filed under the rarest place that it needs.
class BoxIndex {
public:
  BoxIndex(std::size_t places, std::vector<const Box*> boxes);

  /// Their positions. Valid until the next call.
  const std::vector<ir::Id>& holding(const Vector& marking);
  std::uint64_t work() const { return work_; }

private:
  void collect(const std::vector<ir::Id>& candidates);

  std::vector<const Box*> boxes_;
  std::vector<std::vector<ir::Id>> filedUnder_;
  std::vector<ir::Id> needingNothing_;
  /// Zero between calls.
  std::vector<Count> counts_;
  std::vector<ir::Id> found_;
  std::uint64_t work_ = 0;
};

BoxIndex indexOfGuards(const Net& net);
BoxIndex indexOfTargets(const Net& net);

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
