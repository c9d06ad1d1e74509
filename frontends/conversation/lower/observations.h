// What property files see of messages: the arguments of events, and the parts of the last message of each type.
#pragma once

#include "frontends/conversation/lower/parts.h"

namespace lowerc::conversation {

/// The first `count` simple parts of the message, as parameters, or as many as it has.
std::vector<ir::Expr> leadingParts(Histories& histories, History& history, std::size_t count);

/// A field of `conversation`, and what each message of the type sets it to.
struct Reflection {
  const History* history;
  ir::Expr field;
  ir::Expr value;
};

/// Adds the fields for names such as `Order.item[2]/@id`. A name that means nothing is left for its user to report.
std::vector<Reflection> reflect(const std::vector<std::string>& names, Histories& histories, ir::Builder& builder,
                                ir::Id conversation, ir::Warnings& warnings);

} // namespace lowerc::conversation
