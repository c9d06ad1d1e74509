// What a rule says about each of its parameters alone.
#pragma once

#include "ir/model.h"

#include <optional>

namespace lowerc::ir {

/// The parameter that is all that `conjunct` reads, or `none`. Such a conjunct only states the parameter's type.
Id constrainedParameter(const Rule& rule, const Expr& conjunct);
/// Everything that the guard says about this parameter alone.
Expr constraintOn(const Rule& rule, Id parameter);
/// A value that meets the parameter's constraint, looked for near the constants in it.
std::optional<Value> findStandIn(const Model& model, const Rule& rule, Id index);

} // namespace lowerc::ir
