// What the printers of expressions share. Which operand needs brackets is for each language to say.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/expr.h"

namespace lowerc::backends {

inline std::string bracketedIf(bool isNeeded, const std::string& text) {
  return isNeeded ? "(" + text + ")" : text;
}

/// Writes the operands from left to right, with the sign between them.
template <class Write>
std::string infix(const std::vector<ir::Expr>& operands, const std::string& sign, const Write& write) {
  std::vector<std::string> parts;
  parts.reserve(operands.size());
  for (const ir::Expr& operand : operands) {
    parts.push_back(write(operand));
  }
  return ir::join(parts, sign);
}

} // namespace lowerc::backends
