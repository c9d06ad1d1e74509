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

// What a rule says about each of its parameters alone.

/// The parameter that is all that `conjunct` reads, or `none`. Such a conjunct only states the parameter's type.
Id constrainedParameter(const Rule& rule, const Expr& conjunct);
/// Everything that the guard says about this parameter alone.
Expr constraintOn(const Rule& rule, Id parameter);
/// A value that meets the parameter's constraint, looked for near the constants in it.
std::optional<Value> findStandIn(const Model& model, const Rule& rule, Id index);
/// That the condition holds for some value of each real parameter that it defines, as `x = a + 1` does. This is the
/// one-point rule. A parameter stays if writing out its definition would make the condition huge.
Expr withoutDefinedParameters(const Rule& rule, Expr condition);

} // namespace lowerc::ir
