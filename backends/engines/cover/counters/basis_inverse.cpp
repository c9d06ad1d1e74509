#include "backends/engines/cover/counters/basis_inverse.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

constexpr double roundingNoise = 1e-11;

/// One side of the bipartite graph of a matrix: its rows or its columns.
struct MatrixSide {
  std::vector<std::vector<Id>> neighbours;
  std::vector<bool> isLeft;
};

/// Removes, while there is one, a line of `side` with a single entry together with the line that crosses it there.
std::vector<std::pair<Id, Id>> peelSingletons(MatrixSide& side, MatrixSide& across) {
  const auto isLeftAcross = [&](Id line) { return across.isLeft[line]; };
  std::vector<std::ptrdiff_t> degrees;
  std::vector<Id> ready;
  for (Id line = 0; line < countOf(side.neighbours); ++line) {
    if (degrees.emplace_back(llvm::count_if(side.neighbours[line], isLeftAcross)) == 1) {
      ready.push_back(line);
    }
  }
  std::vector<std::pair<Id, Id>> peeled;
  while (!ready.empty()) {
    const Id line = ready.back();
    ready.pop_back();
    if (!side.isLeft[line] || degrees[line] != 1) {
      continue;
    }
    const Id crossing = *llvm::find_if(side.neighbours[line], isLeftAcross);
    side.isLeft[line] = false;
    across.isLeft[crossing] = false;
    peeled.emplace_back(line, crossing);
    for (const Id other : across.neighbours[crossing]) {
      if (--degrees[other] == 1) {
        ready.push_back(other);
      }
    }
  }
  return peeled;
}

/// Of the rows that are left and large enough to be stable, the one with the fewest entries.
Id bestPivotRow(const std::vector<double>& solved, const MatrixSide& rows) {
  constexpr double smallestPivot = 1e-8;
  constexpr double shareOfLargest = 0.1;
  double largest = 0;
  for (Id row = 0; row < countOf(solved); ++row) {
    if (solved[row] != 0 && rows.isLeft[row]) {
      largest = std::max(largest, std::abs(solved[row]));
    }
  }
  const double enough = std::max(smallestPivot, shareOfLargest * largest);
  Id best = none;
  for (Id row = 0; row < countOf(solved); ++row) {
    if (std::abs(solved[row]) >= enough && rows.isLeft[row] &&
        (best == none || rows.neighbours[row].size() < rows.neighbours[best].size())) {
      best = row;
    }
  }
  return best;
}

} // namespace

// The basis of a net is nearly triangular. Its triangular parts go first and last, where they cause no fill.
std::optional<std::vector<Id>> BasisInverse::rebuild(const std::vector<const SparseColumn*>& columns,
                                                     std::vector<bool> isFree) {
  factors_.clear();
  entries_.clear();
  const std::size_t size = isFree.size();
  MatrixSide rows{std::vector<std::vector<Id>>(size), std::move(isFree)};
  MatrixSide lines{std::vector<std::vector<Id>>(columns.size()), std::vector<bool>(columns.size(), true)};
  for (Id column = 0; column < countOf(columns); ++column) {
    for (const Coefficient& entry : *columns[column]) {
      rows.neighbours[entry.index].push_back(column);
      lines.neighbours[column].push_back(entry.index);
    }
    work_ += 30 * columns[column]->size();
  }
  std::vector<Id> rowOf(columns.size(), none);
  for (const auto& [row, column] : peelSingletons(rows, lines)) {
    pivotUnchanged(rowOf[column] = row, *columns[column]);
  }
  const std::vector<std::pair<Id, Id>> last = peelSingletons(lines, rows);
  const std::size_t firstOfCore = factors_.size();
  for (Id column = 0; column < countOf(columns); ++column) {
    if (!lines.isLeft[column]) {
      continue;
    }
    std::vector<double> solved(size);
    for (const Coefficient& entry : *columns[column]) {
      solved[entry.index] = entry.value;
    }
    applyFrom(firstOfCore, solved);
    rowOf[column] = bestPivotRow(solved, rows);
    if (rowOf[column] == none) {
      return std::nullopt;
    }
    rows.isLeft[rowOf[column]] = false;
    pivot(rowOf[column], solved);
    work_ += 2 * size;
  }
  for (const auto& [column, row] : llvm::reverse(last)) {
    pivotUnchanged(rowOf[column] = row, *columns[column]);
  }
  return rowOf;
}

void BasisInverse::pivotUnchanged(Id row, const SparseColumn& column) {
  Factor factor{.row = row, .begin = entries_.size()};
  for (const Coefficient& entry : column) {
    if (entry.index == row) {
      factor.pivot = entry.value;
    } else {
      entries_.push_back(entry);
    }
  }
  factor.end = entries_.size();
  factors_.push_back(factor);
}

void BasisInverse::pivot(Id row, const std::vector<double>& solved) {
  const std::size_t begin = entries_.size();
  for (Id other = 0; other < countOf(solved); ++other) {
    if (std::abs(solved[other]) > roundingNoise && other != row) {
      entries_.push_back({other, solved[other]});
    }
  }
  factors_.push_back({row, solved[row], begin, entries_.size()});
  work_ += solved.size();
}

void BasisInverse::applyFrom(std::size_t first, std::vector<double>& column) {
  for (const Factor& factor : llvm::drop_begin(factors_, first)) {
    if (std::abs(column[factor.row]) <= roundingNoise) {
      column[factor.row] = 0;
      continue;
    }
    const double scaled = column[factor.row] /= factor.pivot;
    for (std::size_t at = factor.begin; at < factor.end; ++at) {
      column[entries_[at].index] -= entries_[at].value * scaled;
    }
    work_ += 4 + factor.end - factor.begin;
  }
  work_ += factors_.size() - first;
}

void BasisInverse::solveRow(std::vector<double>& row) {
  for (const Factor& factor : llvm::reverse(factors_)) {
    double sum = row[factor.row];
    for (std::size_t at = factor.begin; at < factor.end; ++at) {
      sum -= entries_[at].value * row[entries_[at].index];
    }
    row[factor.row] = std::abs(sum) <= roundingNoise ? 0 : sum / factor.pivot;
  }
  work_ += 2 * factors_.size() + entries_.size();
}

} // namespace lowerc::backends::counters
