#pragma once

#include "ir/core/value.h"

#include <optional>
#include <string_view>
#include <vector>

namespace lowerc::ir {

enum class Op {
  // Leaves, and reads of the state.
  Constant,
  Variable,
  Predicate,
  Field,
  At,
  // Functions of their operands' values.
  Not,
  And,
  Or,
  Implies,
  IfThenElse,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Negate,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Concat,
  Length,
  Contains,
  StartsWith,
  Substring,
  SubstringBefore,
  SubstringAfter,
  NormalizeSpace,
  Translate,
  Matches,
  SortsBefore,
  ToDouble,
  DoubleAdd,
  DoubleMultiply,
  DoubleDivide,
  DoubleModulo,
  Floor,
  ToString,
  ToNumber,
  IsNumber,
  IsInteger,
  // Quantifiers over the live objects of a class.
  Exists,
  Forall,
  Count,
};

inline bool isFunction(Op op) {
  return op >= Op::Not && op <= Op::IsInteger;
}
inline bool isConnective(Op op) {
  return op >= Op::Not && op <= Op::Implies;
}
inline bool isComparison(Op op) {
  return op >= Op::Equal && op <= Op::GreaterEqual;
}
inline bool isEquality(Op op) {
  return op == Op::Equal || op == Op::NotEqual;
}
/// Written `name(arguments)`.
inline bool isNamedFunction(Op op) {
  return op >= Op::Concat && op <= Op::IsInteger;
}
/// Computed in the doubles of IEEE 754, as ir/core/doubles.h says.
inline bool isInDoubles(Op op) {
  return op >= Op::ToDouble && op <= Op::DoubleModulo;
}
inline bool isQuantifier(Op op) {
  return op >= Op::Exists && op <= Op::Count;
}

/// How `.lir` and `.props` write the operator.
std::string_view spelling(Op op);
/// The operator between `first` and `last` that is written `text`.
std::optional<Op> operatorSpelled(std::string_view text, Op first, Op last);
/// The comparison that holds exactly when `op` does not.
Op opposite(Op op);
/// The comparison that holds of (b, a) when `op` holds of (a, b).
Op mirrored(Op op);

/// The sort of a function or quantifier. Throws an `Error` where the operands do not fit it.
Sort resultSort(Op op, const std::vector<Sort>& operands);
/// The meaning of every function. All are total.
Value applyFunction(Op op, const std::vector<Value>& operands);

} // namespace lowerc::ir
