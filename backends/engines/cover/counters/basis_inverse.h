// The inverse of a simplex basis in Dantzig and Orchard-Hays's product form: one elementary matrix for each pivot.
#pragma once

#include "ir/core/model.h"

#include <cstdint>
#include <vector>

namespace lowerc::backends::counters {

struct Coefficient {
  ir::Id index = ir::none;
  double value = 0;
};

using SparseColumn = std::vector<Coefficient>;

class BasisInverse {
public:
  /// Starts again from the identity, and brings in `columns` at the rows that are `isFree`, which are as many.
  /// Returns the row of each, or nothing if they are singular.
  std::optional<std::vector<ir::Id>> rebuild(const std::vector<const SparseColumn*>& columns, std::vector<bool> isFree);
  /// Brings in a column at `row`, given its product with the inverse so far.
  void pivot(ir::Id row, const std::vector<double>& solved);

  /// `column := inverse * column`
  void solveColumn(std::vector<double>& column) { applyFrom(0, column); }
  /// `row := row * inverse`
  void solveRow(std::vector<double>& row);

  std::size_t entries() const { return entries_.size(); }
  std::uint64_t work() const { return work_; }

private:
  struct Factor {
    ir::Id row = ir::none;
    double pivot = 1;
    /// The range of `entries_` that holds the rest of its column.
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  void applyFrom(std::size_t first, std::vector<double>& column);
  /// For a column that no factor so far changes.
  void pivotUnchanged(ir::Id row, const SparseColumn& column);

  std::vector<Factor> factors_;
  SparseColumn entries_;
  std::uint64_t work_ = 0;
};

} // namespace lowerc::backends::counters
