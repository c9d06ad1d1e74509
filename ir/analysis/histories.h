// A history is a class that only grows: its objects are made with their values, have no location, never change or go,
// and are seen only by quantifiers.
#pragma once

#include "ir/core/model.h"

#include <set>

namespace lowerc::ir {

std::set<Id> historyClasses(const Model& model);

/// The number of objects that settle a quantifier: the witnesses of `exists`, or the counterexamples to `forall`.
inline Expr asCount(const Expr& quantifier) {
  const Expr body = quantifier.is(Op::Forall) ? !quantifier[0] : quantifier[0];
  return Expr::quantifier(Op::Count, quantifier.name(), quantifier.id(), body);
}

/// A quantifier apart from what it takes from outside. Two that ask the same of other values have the same shape.
struct QuantifierShape {
  /// In its body, `hole(i)` stands for `holes[i]`.
  Expr shape;
  /// The largest parts of the body that do not depend on what it, or a quantifier within it, ranges over.
  std::vector<Expr> holes;

  Expr hole(std::size_t index) const { return Expr::variable("hole " + std::to_string(index), holes[index].sort()); }
};

QuantifierShape shapeOf(const Expr& quantifier);

/// Counts that are at least as large, since they keep only one of the conditions that depend on something outside.
std::vector<Expr> widerCounts(const Expr& count);

} // namespace lowerc::ir
