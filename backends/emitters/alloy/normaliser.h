#pragma once

#include "backends/emitters/alloy/machine.h"

namespace lowerc::backends::alloy {

/// Throws an `Error`, which its caller locates.
[[noreturn]] void refuse(const std::string& feature);

/// Brings the expressions of one rule, monitor or query into the machine's form.
class Normaliser {
public:
  explicit Normaliser(Machine& machine) : machine_(machine) {}

  /// Returns the variable that stands for `name` from now on.
  ir::Expr declare(const std::string& name, const ir::Sort& sort);
  ir::Expr operator()(const ir::Expr& expr) { return fold(machine_.model.expandPredicates(expr)); }

private:
  ir::Expr fold(const ir::Expr& expr);
  ir::Expr readOfConstant(const ir::Expr& read) const;
  void requireHistory(ir::Id owner) const;

  Machine& machine_;
  std::map<std::string, ir::Expr> declared_;
  /// The variables of the quantifiers around the expression at hand.
  std::vector<std::string> quantified_;
};

} // namespace lowerc::backends::alloy
