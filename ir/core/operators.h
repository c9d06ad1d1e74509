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
  // Modalities, which only queries may use.
  AX,
  EX,
  AF,
  EF,
  AG,
  EG,
  AU,
  EU,
  Knows,
  EveryoneKnows,
  DistributedKnowledge,
  CommonKnowledge,
  CanNext,
  CanEventually,
  CanAlways,
  CanUntil,
  // CTL*: quantifiers over endless runs, and what can be said of one run.
  AllPaths,
  SomePath,
  Next,
  Eventually,
  Always,
  Until,
  // A whole formula, and then the fairness conditions under which it is judged.
  Fairly,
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
inline bool isModality(Op op) {
  return op >= Op::AX;
}
inline bool isEpistemic(Op op) {
  return op >= Op::Knows && op <= Op::CommonKnowledge;
}
inline bool isStrategic(Op op) {
  return op >= Op::CanNext && op <= Op::CanUntil;
}
inline bool isBranching(Op op) {
  return op >= Op::AX && op <= Op::EU;
}
inline bool isPathQuantifier(Op op) {
  return op == Op::AllPaths || op == Op::SomePath;
}
inline bool isLinear(Op op) {
  return op >= Op::Next && op <= Op::Until;
}
/// Whether one run can show that it is true.
inline bool isExistential(Op op) {
  return op == Op::EX || op == Op::EF || op == Op::EG || op == Op::EU || op == Op::SomePath;
}

/// How `.lir` and `.props` write the operator.
std::string_view spelling(Op op);
/// The operator between `first` and `last` that is written `text`.
std::optional<Op> operatorSpelled(std::string_view text, Op first, Op last);
/// The comparison that holds exactly when `op` does not.
Op opposite(Op op);
/// The comparison that holds of (b, a) when `op` holds of (a, b).
Op mirrored(Op op);

/// The sort of a function, quantifier or modality. Throws an `Error` where the operands do not fit it.
Sort resultSort(Op op, const std::vector<Sort>& operands);
/// The meaning of every function. All are total.
Value applyFunction(Op op, const std::vector<Value>& operands);

} // namespace lowerc::ir
