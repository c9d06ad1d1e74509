#pragma once

#include "ir/core/work_budget.h"

#include <cstdint>
#include <vector>

namespace lowerc::backends::reduction {

struct ColouredGraph {
  using Vertex = std::uint32_t;

  std::vector<std::uint64_t> colours;
  /// Directed; one may occur several times.
  std::vector<std::pair<Vertex, Vertex>> edges;
};

/// The image of each vertex.
using Automorphism = std::vector<ColouredGraph::Vertex>;

/// Automorphisms that each exchange two vertices of one of the `groups`, which are neighbours in the order of those
/// that can be exchanged, and move little else. It gives up on the rest after a fixed amount of work, which
/// it spends from `payer`.
std::vector<Automorphism> findExchanges(const ColouredGraph& graph,
                                        const std::vector<std::vector<ColouredGraph::Vertex>>& groups,
                                        ir::WorkBudget& payer);

} // namespace lowerc::backends::reduction
