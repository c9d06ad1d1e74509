#pragma once

#include "backends/emitters/dot/diagram.h"
#include "backends/engines/cover/common/question.h"

namespace lowerc::backends {

/// For a model with finite data whose objects come and go, in any number. Throws an `ir::Error` for any other.
Answer coverGraphs(const CoverQuestion& question);

/// The minimal patterns in which the condition holds of some objects, which are named in them.
std::vector<Diagram> drawPatterns(const ir::Model& model, const ir::Expr& condition,
                                  const std::vector<ir::Parameter>& objects, const Resources& resources);

} // namespace lowerc::backends
