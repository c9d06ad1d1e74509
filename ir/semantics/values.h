// The values of sorts, and of functions whose operands may not be known.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/semantics/state.h"

namespace lowerc::ir {

/// Whether the sort is finite and, if it is a range, has at most that many values.
inline bool isSmall(const Sort& sort, std::int64_t most) {
  return !sort.isUnbounded() && (!sort.is(Sort::Kind::Range) || Number(sort.high) - sort.low < most);
}

/// What a field of a finite sort can hold, which for a reference includes null.
inline std::vector<Value> fieldValuesOf(const Model& model, const Sort& sort) {
  std::vector<Value> values = model.valuesOf(sort);
  if (sort.is(Sort::Kind::Ref)) {
    values.emplace_back(ObjectRef{});
  }
  return values;
}

/// What a parameter of a finite sort can be in this state, which for a reference is any live object.
inline std::vector<Value> argumentValuesOf(const Model& model, const State& state, const Sort& sort) {
  if (!sort.is(Sort::Kind::Ref)) {
    return model.valuesOf(sort);
  }
  std::vector<Value> values;
  for (const auto& [id, object] : state.objects) {
    if (object.owner == sort.id) {
      values.emplace_back(ObjectRef{id});
    }
  }
  return values;
}

/// Nothing if one of the optional operands has no value, or if the result is beyond the limits on values.
template <class Operands>
std::optional<Value> tryFunction(Op op, const Operands& operands) try {
  std::vector<Value> values;
  for (const std::optional<Value>& operand : operands) {
    if (!operand) {
      return std::nullopt;
    }
    values.push_back(*operand);
  }
  return applyFunction(op, values);
} catch (const Error&) {
  return std::nullopt;
}

} // namespace lowerc::ir
