#pragma once

#include "ir/core/expr.h"

#include <set>

namespace lowerc::ir {

/// The names of the variables that no quantifier within the expression binds.
std::set<std::string> freeVariablesOf(const Expr& expr);
/// `expr` with each free variable of that name replaced. A quantifier that would capture the value is renamed.
Expr withVariable(const Expr& expr, const std::string& name, const Expr& value);

} // namespace lowerc::ir
