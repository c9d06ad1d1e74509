#pragma once

#include "frontends/bpel/pieces.h"

#include <map>

namespace lowerc::bpel {

/// The fields that stand for the variables and links that have been declared so far.
struct Variables {
  std::map<const Variable*, Store*> stores;
  std::map<const Link*, ir::Expr> links;
  ir::Sort linkSort;

  enum class Status { Unset, True, False, Dead };

  ir::Expr status(Status which) const {
    return ir::Expr::constant(ir::EnumMember{linkSort.id, static_cast<int>(which)});
  }
  Store& operator[](const Variable* variable) const { return *stores.at(variable); }
  Piece& operator[](const Reference& reference) const {
    const Store& store = (*this)[reference.variable];
    return reference.part != nullptr ? store.part(*reference.part) : *store.root;
  }
};

} // namespace lowerc::bpel
