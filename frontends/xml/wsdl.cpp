#include "frontends/xml/wsdl.h"

#include <algorithm>

namespace lowerc::xml {
namespace {

/// The child of `parent` whose name `attribute` of `user` gives.
const Node& childNamed(const Node& parent, const std::string& kind, const Node& user, const std::string& attribute) {
  const ir::Place& place = user.require(attribute).place;
  std::vector<std::string> names;
  for (const Node* child : parent.all(kind)) {
    names.push_back((*child)["name"]);
  }
  const auto count = std::count(names.begin(), names.end(), user[attribute]);
  if (count == 0) {
    throw ir::Error(ir::code::unknownName, place, ir::unknownNameMessage(kind, user[attribute], names));
  }
  if (count > 1) {
    throw ir::Error(ir::code::duplicateName, place,
                    ir::inQuotes(parent["name"]) + " has more than one " + kind + " of this name");
  }
  return *parent.all(kind)[std::find(names.begin(), names.end(), user[attribute]) - names.begin()];
}

} // namespace

const Message& Wsdl::message(const Node& user, const std::string& attribute) {
  const Node& definition = library_.require("message", user, attribute);
  if (!messages_.contains(&definition)) {
    Message message{user.qualified(attribute)};
    for (const Node* part : definition.all("part")) {
      const QName element = part->qualified("element");
      const bool typed = element.empty() && !part->require("type").value.empty();
      message.parts.push_back({trimmed(part->require("name").value), element,
                               typed ? &schemas_.typeNamed(*part, "type") : &schemas_.elementNamed(*part, "element")});
    }
    messages_.emplace(&definition, std::move(message));
  }
  return messages_.at(&definition);
}

const Node& Wsdl::portTypeOfRole(const Node& partnerLink, const std::string& attribute) {
  const Node& role =
      childNamed(library_.require("partnerLinkType", partnerLink, "partnerLinkType"), "role", partnerLink, attribute);
  // BPEL4WS 1.1 gives the port type in a child, and such WSDL files live on.
  const Node* child = role.first("portType");
  return child != nullptr ? library_.require("portType", *child, "name")
                          : library_.require("portType", role, "portType");
}

const Operation& Wsdl::operation(const Node& portType, const Node& user) {
  const Node& definition = childNamed(portType, "operation", user, "operation");
  if (!operations_.contains(&definition)) {
    const Node* input = definition.first("input");
    const Node* output = definition.first("output");
    if (input == nullptr) {
      throw ir::Error("SA00001", definition.place, "BPEL cannot use an operation that has no input");
    }
    Operation operation{definition["name"], portType["name"], &message(*input, "message")};
    operation.output = output != nullptr ? &message(*output, "message") : nullptr;
    for (const Node* fault : definition.all("fault")) {
      operation.faults.push_back(
          {{library_.targetNamespaceOf(portType), trimmed(fault->require("name").value)}, &message(*fault, "message")});
    }
    operations_.emplace(&definition, std::move(operation));
  }
  return operations_.at(&definition);
}

} // namespace lowerc::xml
