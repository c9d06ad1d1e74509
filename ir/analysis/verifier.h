#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Checks what everything else takes for granted about a model, and throws an `Error` that names the broken rule
/// and the entity. Operators check their own operands when an `Expr` is made.
void verify(const Model& model);

/// Checks that each agent's choices depend only on what it observes. `verify` does so if a query needs it.
void verifyObservations(const Model& model);

} // namespace lowerc::ir
