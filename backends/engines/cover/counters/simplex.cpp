#include "backends/engines/cover/counters/simplex.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

constexpr double tolerance = 1e-7;

} // namespace

Simplex::Simplex(Id rows, std::vector<SparseColumn> columns)
    : firstSlack_(countOf(columns)), columns_(std::move(columns)), rows_(rows), costs_(firstSlack_, 1.0), stock_(rows) {
  for (Id variable = 0; variable < firstSlack_; ++variable) {
    for (Coefficient& entry : columns_[variable]) {
      entry.value = -entry.value;
    }
    // Costs that differ a little break the ties on which the method could stall.
    costs_[variable] += 1e-3 * std::fmod(variable * std::numbers::phi, 1);
  }
  for (Id row = 0; row < rows; ++row) {
    columns_.push_back({{row, 1}});
    costs_.push_back(0);
  }
  for (Id variable = 0; variable < countOf(columns_); ++variable) {
    for (const Coefficient& entry : columns_[variable]) {
      rows_[entry.index].push_back({variable, entry.value});
      ++entries_;
    }
  }
  sums_.resize(columns_.size());
  useSlackBasis();
}

void Simplex::useSlackBasis() {
  basic_.resize(rows_.size());
  std::iota(basic_.begin(), basic_.end(), firstSlack_);
  isBasic_.assign(firstSlack_, false);
  isBasic_.resize(columns_.size(), true);
  reducedCosts_ = costs_;
  rowNorms_.assign(rows_.size(), 1);
  inverse_.rebuild({}, {});
  work_ += columns_.size();
}

void Simplex::refactor() {
  pivotsSinceRefactoring_ = 0;
  std::vector<Id> variables;
  std::vector<const SparseColumn*> columns;
  std::vector<bool> isFree(rows_.size());
  for (Id row = 0; row < countOf(rows_); ++row) {
    isFree[row] = !isBasic_[firstSlack_ + row];
    if (!isSlack(basic_[row])) {
      variables.push_back(basic_[row]);
      columns.push_back(&columns_[basic_[row]]);
    }
  }
  if (const std::optional<std::vector<Id>> rowOf = inverse_.rebuild(columns, std::move(isFree))) {
    std::iota(basic_.begin(), basic_.end(), firstSlack_);
    for (std::size_t index = 0; index < variables.size(); ++index) {
      basic_[(*rowOf)[index]] = variables[index];
    }
    rowNorms_.assign(rows_.size(), 1);
  } else {
    useSlackBasis();
  }
  work_ += 10 * rows_.size();
  computeValues();
}

void Simplex::computeValues() {
  values_ = stock_;
  inverse_.solveColumn(values_);
  work_ += rows_.size();
}

void Simplex::ask(const std::vector<double>& stock) {
  stock_ = stock;
  pivotsLeft_ = 1000 + 20 * rows_.size();
  computeValues();
}

/// The row that is most negative for its norm, as Harris's Devex rule estimates that.
Id Simplex::leavingRow() {
  Id best = none;
  double bestScore = 0;
  for (Id row = 0; row < countOf(values_); ++row) {
    if (values_[row] < -tolerance && values_[row] * values_[row] > bestScore * rowNorms_[row]) {
      bestScore = values_[row] * values_[row] / rowNorms_[row];
      best = row;
    }
  }
  work_ += values_.size();
  return best;
}

void Simplex::computePivotRow(Id row) {
  rowOfInverse_.assign(rows_.size(), 0);
  rowOfInverse_[row] = 1;
  inverse_.solveRow(rowOfInverse_);
  pivotRow_.clear();
  for (Id other = 0; other < countOf(rows_); ++other) {
    if (rowOfInverse_[other] == 0) {
      continue;
    }
    for (const auto& [variable, value] : rows_[other]) {
      if (sums_[variable] == 0) {
        pivotRow_.push_back({variable});
      }
      sums_[variable] += rowOfInverse_[other] * value;
    }
    work_ += 6 * rows_[other].size();
  }
  for (Coefficient& entry : pivotRow_) {
    entry.value = std::exchange(sums_[entry.index], 0);
  }
  std::erase_if(pivotRow_, [&](const Coefficient& entry) { return entry.value == 0 || isBasic_[entry.index]; });
  work_ += rows_.size();
}

/// Harris's ratio test: of the variables that nearly keep all reduced costs positive, the one with the largest pivot.
Id Simplex::enteringVariable() const {
  double longestStep = std::numeric_limits<double>::infinity();
  for (const auto& [variable, value] : pivotRow_) {
    if (value < -tolerance) {
      longestStep = std::min(longestStep, (reducedCosts_[variable] + tolerance) / -value);
    }
  }
  Coefficient best{none, -tolerance};
  for (const Coefficient& entry : pivotRow_) {
    if (entry.value < best.value && reducedCosts_[entry.index] <= longestStep * -entry.value) {
      best = entry;
    }
  }
  return best.index;
}

bool Simplex::exchange(Id row, Id entering) {
  solvedColumn_.assign(rows_.size(), 0);
  for (const Coefficient& entry : columns_[entering]) {
    solvedColumn_[entry.index] = entry.value;
  }
  inverse_.solveColumn(solvedColumn_);
  const double pivot = solvedColumn_[row];
  if (!(pivot < -tolerance / 2)) {
    return false;
  }
  const double dualStep = reducedCosts_[entering] / -pivot;
  for (const auto& [variable, value] : pivotRow_) {
    reducedCosts_[variable] = std::max(0.0, reducedCosts_[variable] + dualStep * value);
  }
  reducedCosts_[entering] = 0;
  reducedCosts_[basic_[row]] = dualStep;

  const double step = values_[row] / pivot;
  const double norm = rowNorms_[row] / (pivot * pivot);
  for (Id other = 0; other < countOf(rows_); ++other) {
    if (const double entry = solvedColumn_[other]; entry != 0) {
      values_[other] -= step * entry;
      rowNorms_[other] = std::max(rowNorms_[other], entry * entry * norm);
    }
  }
  values_[row] = step;
  rowNorms_[row] = std::max(norm, 1.0);
  isBasic_[basic_[row]] = false;
  isBasic_[basic_[row] = entering] = true;
  inverse_.pivot(row, solvedColumn_);
  work_ += rows_.size();
  return true;
}

Simplex::Status Simplex::proceed() {
  constexpr int pivotsPerCall = 32;
  constexpr int pivotsPerRefactoring = 64;
  for (int pivots = 0; pivots < pivotsPerCall; ++pivots) {
    if (pivotsSinceRefactoring_ >= pivotsPerRefactoring) {
      refactor();
    }
    const Id row = leavingRow();
    if (row == none) {
      return Status::Optimal;
    }
    computePivotRow(row);
    const Id entering = enteringVariable();
    if (entering == none) {
      return Status::Infeasible;
    }
    if (pivotsLeft_-- == 0 || !exchange(row, entering)) {
      useSlackBasis();
      return Status::Failed;
    }
    ++pivotsSinceRefactoring_;
  }
  return Status::Unfinished;
}

SparseColumn Simplex::solution() const {
  SparseColumn used;
  for (Id row = 0; row < countOf(rows_); ++row) {
    if (values_[row] > tolerance && !isSlack(basic_[row])) {
      used.push_back({basic_[row], values_[row]});
    }
  }
  return used;
}

} // namespace lowerc::backends::counters
