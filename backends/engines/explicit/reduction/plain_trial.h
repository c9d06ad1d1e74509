#pragma once

#include "backends/engines/explicit/reduction/side_search.h"

#include <optional>

namespace lowerc::backends::reduction {

/// The search that leaves nothing out, run a little at a time beside a costly reduction. Once it has ended, all that
/// the reduction could save is known to be less than what the reduction has cost.
class PlainTrial {
public:
  PlainTrial(const Stepper& stepper, const Resources& resources);

  /// Goes on until it has done this much work in all. False for ever once the graph has proved to be large.
  bool endsWithin(ir::Work work);

private:
  std::optional<SideSearch> search_;
};

} // namespace lowerc::backends::reduction
