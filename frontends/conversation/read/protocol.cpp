#include "frontends/conversation/read/protocol.h"

#include "ir/build/builder.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;
using xml::Node;

namespace {

std::string withoutHash(const std::string& reference) {
  return reference.substr(reference.starts_with('#') ? 1 : 0);
}

class ProtocolReader {
public:
  ProtocolReader(const Node& root, Warnings& warnings) : root_(root), warnings_(warnings) {}

  Protocol run() {
    if (root_.name.local != "Conversation") {
      throw Error(code::invalidDocument, root_.place, "a WSCL file starts with <Conversation>");
    }
    const std::string stem = std::filesystem::path(root_.place.file->name()).stem().string();
    protocol_ = {root_["name"].empty() ? stem : root_["name"], root_.place};
    allowOnly(root_, {"ConversationInteractions", "ConversationTransitions"});
    for (const Node* list : root_.all("ConversationInteractions")) {
      allowOnly(*list, {"Interaction"});
    }
    for (const Node* list : root_.all("ConversationTransitions")) {
      allowOnly(*list, {"Transition"});
    }
    for (const Node* each : root_.listed("ConversationInteractions", "Interaction")) {
      addInteraction(*each);
    }
    if (protocol_.interactions.empty()) {
      throw Error(code::invalidDocument, root_.place, "the conversation has no interaction");
    }
    for (const Node* each : root_.listed("ConversationTransitions", "Transition")) {
      addTransition(*each);
    }
    markEnds("initialInteraction", &Interaction::isInitial, &Transition::to);
    markEnds("finalInteraction", &Interaction::isFinal, &Transition::from);
    for (Id id = 0; id < countOf(protocol_.interactions); ++id) {
      const Interaction& each = protocol_.interactions[id];
      if (!isAt(&Transition::from, id) && !isAt(&Transition::to, id) && !each.isInitial) {
        warnings_.add(code::unreachableState, each.place, "no transition connects " + inQuotes(each.name));
      }
    }
    return std::move(protocol_);
  }

private:
  void allowOnly(const Node& parent, const std::vector<std::string>& names) {
    for (const std::unique_ptr<Node>& child : parent.children) {
      if (child->name.space != parent.name.space) {
        warnings_.add(code::ignoredExtension, child->place,
                      inQuotes(child->name.str()) + " is not WSCL, and is ignored");
      } else if (!llvm::is_contained(names, child->name.local)) {
        throw Error(code::invalidDocument, child->place, unknownNameMessage("element", child->name.local, names));
      }
    }
  }

  void addInteraction(const Node& node) {
    static const std::vector<std::string> kinds = {"Empty", "Receive", "ReceiveSend", "Send", "SendReceive"};
    Interaction made{node.required("id"), node.required("interactionType"), node.place};
    if (!llvm::is_contained(kinds, made.kind)) {
      throw Error(code::invalidDocument, node.find("interactionType")->place,
                  unknownNameMessage("type of interaction", made.kind, kinds));
    }
    if (findNamed(protocol_.interactions, made.name) != none) {
      throw Error(code::duplicateName, node.place, "there are two of the interaction " + inQuotes(made.name));
    }
    allowOnly(node, {"InboundXMLDocument", "OutboundXMLDocument"});
    for (const bool isInbound : {true, false}) {
      for (const Node* each : node.all(isInbound ? "InboundXMLDocument" : "OutboundXMLDocument")) {
        (isInbound == made.kind.starts_with("Receive") ? made.openings : made.replies)
            .push_back({each->required("id"), (*each)["hrefSchema"], isInbound, each->place});
      }
    }
    const bool isTwoWay = made.kind == "ReceiveSend" || made.kind == "SendReceive";
    const bool fits =
        isTwoWay ? made.openings.size() == 1 && !made.replies.empty() : made.kind != "Empty" && made.replies.empty();
    if (!fits && !made.closings().empty()) {
      throw Error(code::invalidDocument, node.place,
                  "an interaction of the type " + made.kind + " has " +
                      (isTwoWay               ? "one document, and at least one that answers it"
                       : made.kind == "Empty" ? "no document"
                                              : "documents in one direction only"));
    }
    protocol_.interactions.push_back(std::move(made));
  }

  Id interactionIn(const Node& user, const std::string& attribute) const {
    const std::string name = withoutHash(user.required(attribute));
    const Id id = findNamed(protocol_.interactions, name);
    if (id == none) {
      throw Error(code::unknownName, user.find(attribute)->place,
                  unknownNameMessage("interaction", name, namesOf(protocol_.interactions)));
    }
    return id;
  }

  void addTransition(const Node& node) {
    allowOnly(node, {"SourceInteraction", "DestinationInteraction", "SourceInteractionCondition"});
    if (node.all("SourceInteraction").size() != 1 || node.all("DestinationInteraction").size() != 1 ||
        node.all("SourceInteractionCondition").size() > 1) {
      throw Error(code::invalidDocument, node.place,
                  "a transition has one <SourceInteraction>, one <DestinationInteraction> and at most one condition");
    }
    Transition made{interactionIn(*node.first("SourceInteraction"), "href"),
                    interactionIn(*node.first("DestinationInteraction"), "href"), none, node.place};
    if (const Node* condition = node.first("SourceInteractionCondition")) {
      const Interaction& source = protocol_.interactions[made.from];
      const std::string wanted = withoutHash(condition->required("href"));
      const std::vector<std::string> ids = mapToVector(source.closings(), &Exchange::id);
      made.condition = static_cast<Id>(llvm::find(ids, wanted) - ids.begin());
      if (made.condition == countOf(ids)) {
        throw Error(code::unknownName, condition->place,
                    "for the end of " + inQuotes(source.name) + ", " + unknownNameMessage("document", wanted, ids));
      }
    }
    protocol_.transitions.push_back(std::move(made));
  }

  bool isAt(Id Transition::* end, Id interaction) const {
    return llvm::any_of(protocol_.transitions, [&](const Transition& each) { return each.*end == interaction; });
  }

  /// Without the attribute, these are the interactions that are at the `far` end of no transition.
  void markEnds(const std::string& attribute, bool Interaction::* mark, Id Transition::* far) {
    if (root_.find(attribute) != nullptr) {
      protocol_.interactions[interactionIn(root_, attribute)].*mark = true;
      return;
    }
    std::vector<std::string> names;
    for (Id id = 0; id < countOf(protocol_.interactions); ++id) {
      Interaction& each = protocol_.interactions[id];
      const bool isIdle = each.kind == "Empty" && !isAt(&Transition::from, id) && !isAt(&Transition::to, id);
      if (!isAt(far, id) && !isIdle) {
        each.*mark = true;
        names.push_back(inQuotes(each.name));
      }
    }
    if (names.empty()) {
      throw Error(code::invalidDocument, root_.place, "<Conversation> needs the attribute " + inQuotes(attribute));
    }
    warnings_.add(code::invalidDocument, root_.place,
                  "the conversation has no " + attribute + ", so it " +
                      (far == &Transition::to ? "starts where no transition enters: at "
                                              : "ends where no transition leaves: after ") +
                      join(names, " or "));
  }

  const Node& root_;
  Warnings& warnings_;
  Protocol protocol_;
};

} // namespace

Protocol readProtocol(const Node& root, Warnings& warnings) {
  return ProtocolReader(root, warnings).run();
}

void adoptOperation(const Operation& operation, Interaction& interaction) {
  const auto exchangeOf = [&](const Document& document) {
    return Exchange{document.type->name, "", document.isInbound, document.place, &document, &operation};
  };
  interaction.openings = {exchangeOf(operation.first)};
  for (const Document& reply : operation.replies) {
    if (llvm::none_of(interaction.replies, [&](const Exchange& each) { return each.document->type == reply.type; })) {
      interaction.replies.push_back(exchangeOf(reply));
    }
  }
  interaction.mayGoUnanswered = operation.mayGoUnanswered && !operation.replies.empty();
  const bool isInbound = operation.first.isInbound;
  interaction.kind = isInbound ? "Receive" : "Send";
  interaction.kind += operation.replies.empty() ? "" : isInbound ? "Send" : "Receive";
}

Protocol freeProtocol(const Service& service) {
  Protocol protocol{.name = service.name, .place = service.place, .isFree = true};
  UniqueNames names("-");
  for (const Operation& each : service.operations) {
    names.reserve(each.name);
  }
  protocol.interactions.push_back(
      {.name = names.take("Start"), .kind = "Empty", .place = service.place, .isInitial = true});
  std::set<std::string> seen;
  for (const Operation& operation : service.operations) {
    const bool isFirst = seen.insert(operation.name).second;
    Interaction made{.name = isFirst ? operation.name : names.take(operation.name), .place = operation.place};
    adoptOperation(operation, made);
    protocol.transitions.push_back({0, append(protocol.interactions, std::move(made)), none, operation.place});
  }
  const Interaction end{.name = names.take("End"), .kind = "Empty", .place = service.place, .isFinal = true};
  protocol.transitions.push_back({0, append(protocol.interactions, end), none, service.place});
  return protocol;
}

} // namespace lowerc::conversation
