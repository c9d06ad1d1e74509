#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

Engine coverEngine();

/// Checks the proof of the model's one query, which must be in the engine's fragment. Throws an `ir::Error` that says
/// what fails.
void checkProof(const ir::Model& model, const llvm::json::Object& proof, const Resources& resources);

} // namespace lowerc::backends
