// Lemke's dual simplex method for `minimise cost * x` where `stock + columns * x >= 0` and `x >= 0`. Only the stock
// changes between questions, so each starts from the basis that answered the last and takes few pivots. It computes in
// floating point: its answers guide a search, and prove nothing.
#pragma once

#include "backends/engines/cover/counters/basis_inverse.h"

namespace lowerc::backends::counters {

class Simplex {
public:
  enum class Status { Unfinished, Optimal, Infeasible, Failed };

  /// Each column costs about one.
  Simplex(ir::Id rows, std::vector<SparseColumn> columns);

  void ask(const std::vector<double>& stock);
  /// Makes a bounded number of pivots.
  Status proceed();

  /// When optimal: the columns that are used, and how often.
  SparseColumn solution() const;
  /// When infeasible: Farkas's weights for the rows, under which the stock is negative and no column is positive.
  const std::vector<double>& refutation() const { return rowOfInverse_; }
  std::uint64_t work() const { return work_ + inverse_.work(); }
  std::size_t bytes() const { return (2 * entries_ + 2 * inverse_.entries()) * sizeof(Coefficient); }

private:
  bool isSlack(ir::Id variable) const { return variable >= firstSlack_; }
  void useSlackBasis();
  void refactor();
  void computeValues();
  ir::Id leavingRow();
  void computePivotRow(ir::Id row);
  ir::Id enteringVariable() const;
  /// False if rounding errors make the pivot unsafe.
  bool exchange(ir::Id row, ir::Id entering);

  ir::Id firstSlack_;
  /// As equations: the negated columns, and then a slack for each row.
  std::vector<SparseColumn> columns_;
  std::vector<SparseColumn> rows_;
  std::vector<double> costs_;
  std::size_t entries_ = 0;

  std::vector<double> stock_;
  BasisInverse inverse_;
  /// By row.
  std::vector<ir::Id> basic_;
  std::vector<double> values_;
  std::vector<double> rowNorms_;
  /// By variable.
  std::vector<bool> isBasic_;
  std::vector<double> reducedCosts_;

  std::vector<double> rowOfInverse_;
  std::vector<double> solvedColumn_;
  /// The tableau's row at the variables that are not basic, and zeros to add it up in.
  SparseColumn pivotRow_;
  std::vector<double> sums_;

  int pivotsSinceRefactoring_ = 0;
  std::size_t pivotsLeft_ = 0;
  std::uint64_t work_ = 0;
};

} // namespace lowerc::backends::counters
