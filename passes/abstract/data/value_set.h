// Sets of values, and which of them fields, parameters and expressions can have.
#pragma once

#include "ir/core/model.h"

#include <functional>
#include <memory>
#include <vector>

namespace lowerc::passes {

/// A few values, in order, or else any value. Copies share them.
class ValueSet {
public:
  /// Enough for a loop that counts to a thousand.
  static constexpr std::size_t capacity = 1100;

  ValueSet() : ValueSet(std::vector<ir::Value>()) {}
  /// Becomes any value if there are too many.
  explicit ValueSet(std::vector<ir::Value> values);
  static ValueSet any() { return ValueSet(nullptr); }

  bool isAny() const { return values_ == nullptr; }
  bool mayBe(const ir::Value& value) const;
  /// Only if it is not any value.
  const std::vector<ir::Value>& values() const { return *values_; }

  bool operator==(const ValueSet& other) const;

  /// Returns whether this grew.
  bool add(const ValueSet& other);
  ValueSet intersection(const ValueSet& other) const;

private:
  explicit ValueSet(std::nullptr_t) {}

  std::shared_ptr<const std::vector<ir::Value>> values_;
};

/// Whether the expression is a field or parameter of an unbounded sort.
bool isDataCell(const ir::Expr& expr);
/// The distinct data cells in an expression.
std::vector<ir::Expr> dataCellsIn(const ir::Expr& expr);

using CellValues = std::function<ValueSet(const ir::Expr&)>;

/// The values that an expression may have, given those of its data cells. All else may have any value of its sort.
/// Adds to `work` the number of values that it has handled.
ValueSet possibleValues(const ir::Model& model, const ir::Expr& expr, const CellValues& cellValues, std::size_t& work);

/// For each field of an unbounded sort, the values that it can ever hold. A field that is computed from constants
/// alone, like a loop counter, gets a finite set.
std::vector<ValueSet> analyseValues(const ir::Model& model);

/// The values of a parameter, if its rule lists them.
ValueSet listedValues(const ir::Rule& rule, const ir::Expr& parameter);

} // namespace lowerc::passes
