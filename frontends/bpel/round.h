#pragma once

#include "frontends/bpel/transaction.h"
#include "frontends/bpel/variables.h"

namespace lowerc::bpel {

/// What the parts of one round of lowering share.
struct Round {
  const Process& process;
  xml::Schemas& schemas;
  Pieces& pieces;
  ir::Builder& builder;
  ir::Warnings& warnings;
  /// The process's own element, object and agent. The object is the main thread, and holds all variables.
  ir::Origin origin;
  ir::Id object = ir::none;
  ir::Id agent = ir::none;
  Variables variables;

  ir::Model& model() const { return builder.model(); }
  Transaction begin(const Initialised& initialised = {}) const { return {pieces, warnings, initialised}; }
  ir::Expr at(ir::Id thread, ir::Id location) const { return ir::Expr::at(model().objectExpr(thread), location); }
};

inline ir::Event event(const std::string& name, const std::vector<std::string>& labels) {
  ir::Event made{name};
  for (const std::string& label : labels) {
    made.arguments.push_back(ir::Expr::string(label));
  }
  return made;
}

} // namespace lowerc::bpel
