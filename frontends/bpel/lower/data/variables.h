#pragma once

#include "frontends/bpel/lower/data/pieces.h"

#include <functional>
#include <map>

namespace lowerc::bpel {

/// Whether a request has been taken and not answered and, if another process made it, which line that was on.
struct OpenRequest {
  ir::Expr isOpen;
  std::optional<ir::Expr> caller;
};

/// The fields that stand for what has been declared so far. Where an activity is lowered several times, they are
/// those of the latest copy.
struct Variables {
  std::map<const Variable*, Store*> stores;
  std::map<const Link*, ir::Expr> links;
  ir::Sort linkSort;
  std::map<const CorrelationSet*, Store*> sets;
  std::map<std::pair<const MessageExchange*, Port>, OpenRequest> requests;
  /// How many copies each partner link has had.
  std::map<const PartnerLink*, int> linkCopies;
  /// The address that has been assigned to a partner link.
  std::function<ir::Expr(const PartnerLink&)> addressOf;

  xml::Schemas* schemas = nullptr;
  const Engine* engine = nullptr;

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
