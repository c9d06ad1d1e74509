#pragma once

#include "passes/data/data_cells.h"

namespace lowerc::passes {

/// The finite values that stand in for a family of cells.
struct Domain {
  std::vector<ir::Id> cells;
  /// In order.
  std::vector<ir::Value> values;
  /// For each cell that takes input, the values that it may take.
  std::map<ir::Id, std::vector<ir::Value>> inputs;
};

std::vector<Domain> chooseDomains(const ir::Model& model, DataCells& cells);

} // namespace lowerc::passes
