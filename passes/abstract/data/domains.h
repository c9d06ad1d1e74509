#pragma once

#include "passes/abstract/data/isolate.h"

namespace lowerc::passes {

/// The finite values that stand in for a family of cells.
struct Domain {
  std::vector<ir::Id> cells;
  /// In order.
  std::vector<ir::Value> values;
  /// For each cell that takes input, the values that it may take.
  std::map<ir::Id, std::vector<ir::Value>> inputs;
};

/// Nothing if some kind of value may be missing. `retry`, the cells as they were before any data was isolated, then
/// says what else has to be guessed.
std::optional<std::vector<Domain>> chooseDomains(const ir::Model& model, DataCells& cells, Inexact policy,
                                                 DataCells& retry);

} // namespace lowerc::passes
