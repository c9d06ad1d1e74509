// What a rule says about each of its parameters alone.
#pragma once

#include "ir/core/model.h"

#include <optional>

namespace lowerc::ir {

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
