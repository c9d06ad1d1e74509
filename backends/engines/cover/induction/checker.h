#pragma once

#include "backends/engines/cover/common/question.h"

namespace lowerc::backends {

/// Checks that the certificate's invariants, and the absence of each pattern of its basis, hold at the start, are kept
/// by every rule, and exclude the target. Throws an `ir::Error` that says what fails.
void checkPatternCertificate(const ir::Model& model, const ir::Expr& target, const llvm::json::Object& certificate,
                             const Resources& resources);

} // namespace lowerc::backends
