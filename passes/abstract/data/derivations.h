#pragma once

#include "passes/abstract/data/data_cells.h"

namespace lowerc::passes {

/// The value of one family, after a run of derivations has taken it to another.
struct DerivedValue {
  /// Positions in the list of families.
  ir::Id from;
  ir::Id to;
  ir::Expr function;
  /// The last of them.
  ir::Id derivation;
  /// Set if results are compared with other values. The function is then one to one, this regular condition holds of
  /// exactly its results, and no other function into that family has any of them.
  std::optional<ir::Expr> image;
};

/// Lists every way in which a run can compute one family's values from another's, and gives the first family the tests
/// that are made of the result. Adds to `refused` the derivations for which that cannot be done exactly.
std::vector<DerivedValue> followDerivations(const ir::Model& model, DataCells& cells,
                                            const std::vector<std::vector<ir::Id>>& families,
                                            std::set<ir::Id>& refused);

} // namespace lowerc::passes
