// The order of a conversation's messages.
#pragma once

#include "frontends/conversation/read/service.h"
#include "ir/core/value.h"

namespace lowerc::conversation {

/// A document of an interaction.
struct Exchange {
  /// As the WSCL file has them.
  std::string id;
  std::string schema;
  bool isInbound = true;
  ir::Place place;
  /// What they mean in the WSDL.
  const Document* document = nullptr;
  const Operation* operation = nullptr;
};

struct Interaction {
  std::string name;
  /// WSCL's `interactionType`.
  std::string kind;
  ir::Place place;
  /// Each list holds alternatives.
  std::vector<Exchange> openings;
  std::vector<Exchange> replies;
  bool mayGoUnanswered = false;
  bool isInitial = false;
  bool isFinal = false;

  const std::vector<Exchange>& closings() const { return replies.empty() ? openings : replies; }
};

struct Transition {
  ir::Id from = ir::none;
  ir::Id to = ir::none;
  /// The position among the source's `closings` of the one that must have been its last; `none` for any.
  ir::Id condition = ir::none;
  ir::Place place;
};

struct Protocol {
  std::string name;
  ir::Place place;
  std::vector<Interaction> interactions;
  std::vector<Transition> transitions;
  /// Without a WSCL file: each interaction but the final one ends where the first does.
  bool isFree = false;
};

/// Reads a WSCL 1.0 document, whose documents are then still to be matched. Throws a located `ir::Error`.
Protocol readProtocol(const xml::Node& root, ir::Warnings& warnings);
/// The operations in any order.
Protocol freeProtocol(const Service& service);
/// Gives the interaction the messages of the operation.
void adoptOperation(const Operation& operation, Interaction& interaction);

} // namespace lowerc::conversation
