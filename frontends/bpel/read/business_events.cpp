#include "frontends/bpel/read/dialects.h"
#include "frontends/bpel/read/syntax.h"
#include "frontends/bpel/read/tree_edits.h"

namespace lowerc::bpel {

using xml::Node;

namespace {

/// Returns whether there is any.
bool rewriteEvents(Node& node) {
  const bool lacksLink = node.name.space == bpelNamespace && node.find("partnerLink") == nullptr;
  const std::optional<xml::Attribute> event = lacksLink ? takeAttribute(node, "eventName", true) : std::nullopt;
  if (event) {
    node.attributes.push_back({{"", "partnerLink"}, eventLink, event->place});
    node.attributes.push_back({{"", "operation"}, node.nameIn(event->value).local, event->place});
  }
  bool found = event.has_value();
  for (const Owned& child : node.children) {
    found = (!is(*child, "literal") && rewriteEvents(*child)) || found;
  }
  return found;
}

} // namespace

void declareBusinessEvents(Node& process) {
  if (rewriteEvents(process)) {
    Node& list = adopt(process, makeElement("partnerLinks", process.place));
    adopt(list, makeElement("partnerLink", process.place)).attributes = {
        {{"", "name"}, eventLink, process.place},
        {{"", "myRole"}, "subscriber", process.place},
        {{"", "partnerRole"}, "network", process.place}};
  }
}

} // namespace lowerc::bpel
