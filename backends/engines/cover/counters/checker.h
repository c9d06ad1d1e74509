#pragma once

#include "ir/core/model.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends {

/// Returns if the certificate proves that no run reaches `target`, and else throws an `ir::Error` that says what fails.
void checkCounterCertificate(const ir::Model& model, const ir::Expr& target, const llvm::json::Object& certificate);

} // namespace lowerc::backends
