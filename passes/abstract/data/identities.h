#pragma once

#include "ir/core/expr.h"

namespace lowerc::passes {

/// An equal expression in which data is converted less, and is compared with constants rather than with itself.
ir::Expr simplifyData(const ir::Expr& expr);
/// The same for the outermost operator, whose operands are simple already.
ir::Expr simplifyOperator(const ir::Expr& node);

} // namespace lowerc::passes
