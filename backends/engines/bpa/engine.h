#pragma once

#include "backends/common/answer.h"
#include "ir/core/model.h"

namespace lowerc::backends {

/// Answers the queries of a model with finite data and one stack, at any depth. What it cannot take is unknown, with
/// the reason.
std::vector<Answer> checkByBpa(const ir::Model& model, const Resources& resources);

/// The model's equations in Basic Process Algebra. Throws an `ir::Error` for a model that the engine cannot take.
std::string emitBpa(const ir::Model& model);

/// The first thing in the model that no pushdown system can have, in words; empty if there is none.
std::string obstacleToBpa(const ir::Model& model);

} // namespace lowerc::backends
