// Which places stand for which cell of a model.
#pragma once

#include "backends/engines/cover/counters/net.h"

#include <llvm/ADT/DenseMap.h>

namespace lowerc::backends::counters {

struct CellPlaces {
  enum class Kind { Constant, Counter, Finite };

  Kind kind = Kind::Constant;
  ir::Cell cell;
  /// Nothing where the initial condition decides. A location is its number.
  std::optional<ir::Value> initial;
  /// The counter's place, or that of the first value.
  ir::Id first = ir::none;
  std::vector<ir::Value> values;

  /// `none` for a value out of range.
  ir::Id indexOf(const ir::Value& value) const;
  /// For a finite cell without an initial value: the place that is marked until the value is picked.
  ir::Id unpicked() const { return first + ir::countOf(values); }
};

class Cells {
public:
  /// Appends the places to `places`. Throws for a cell that is neither finite nor an integer, unless it is constant.
  Cells(const ir::Model& model, std::vector<NetPlace>& places);

  const std::vector<CellPlaces>& all() const { return cells_; }
  const CellPlaces& at(const ir::Cell& cell) const { return cells_[positions_.lookup({cell.object, cell.field})]; }

private:
  std::vector<CellPlaces> cells_;
  llvm::DenseMap<std::pair<ir::Id, ir::Id>, ir::Id> positions_;
};

/// Throws the error for a model that is outside the fragment.
[[noreturn]] void refuse(const ir::Place& place, const std::string& why);

} // namespace lowerc::backends::counters
