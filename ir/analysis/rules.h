// What a rule needs and does, as far as its text says.
#pragma once

#include "ir/analysis/subterms.h"
#include "ir/core/model.h"

namespace lowerc::ir {

/// That its objects are at the locations which its moves leave.
std::vector<Expr> sourcesOf(const Rule& rule);
/// The same, and that the objects are there and distinct.
Expr canMove(const Rule& rule);
/// Its sources, and then its guard.
std::vector<Expr> conditionsOf(const Rule& rule);
/// The parameters that `expr` reads, by position.
std::vector<Id> parametersIn(const Rule& rule, const Expr& expr);

/// Nested effects count too.
bool hasEffect(const Rule& rule, const std::function<bool(const Effect&)>& test);
/// The value with which a field of the object that the effect makes or calls starts.
Expr startingValue(const Model& model, const Effect& creation, Id field);

inline bool changesStack(const Effect& effect) {
  return effect.kind == Effect::Kind::Call || effect.kind == Effect::Kind::Return;
}

} // namespace lowerc::ir
