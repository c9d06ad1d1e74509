// What the printers of expressions share. Which operand needs brackets is for each language to say.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/expr.h"
#include "ir/core/ranges.h"

namespace lowerc::backends {

inline std::string bracketedIf(bool isNeeded, const std::string& text) {
  return isNeeded ? "(" + text + ")" : text;
}

/// Writes the operands from left to right, with the sign between them.
template <class Write>
std::string infix(const std::vector<ir::Expr>& operands, const std::string& sign, const Write& write) {
  return ir::join(ir::mapToVector(operands, write), sign);
}

/// With no brackets if there are no arguments.
inline std::string withArguments(const std::string& name, const std::vector<std::string>& arguments) {
  return name + (arguments.empty() ? "" : "(" + ir::join(arguments, ", ") + ")");
}

} // namespace lowerc::backends
