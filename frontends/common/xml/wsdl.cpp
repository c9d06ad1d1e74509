#include "frontends/common/xml/wsdl.h"

#include "ir/core/ranges.h"

namespace lowerc::xml {
namespace {

const Node* childNamed(const Node& parent, const std::string& kind, const std::string& name) {
  for (const Node* child : parent.all(kind)) {
    if ((*child)["name"] == name) {
      return child;
    }
  }
  return nullptr;
}

/// Any text, attributes and elements, none of which needs a declaration.
const Type& anyContent() {
  static const Wildcard anything{.processing = Wildcard::Processing::Skip};
  static const Particle elements{.kind = Particle::Kind::Any, .least = 0, .most = unbounded, .wildcard = anything};
  static const Type type{
      .mixed = true, .anyAttribute = true, .content = {.parts = {elements}}, .attributeWildcard = anything};
  return type;
}

} // namespace

const Message& Wsdl::message(const QName& name, const ir::Place& place) {
  const Node* definition = library_.lookUp("message", name, place);
  if (definition == nullptr) {
    return opaqueMessage(name);
  }
  return ir::getOrCreate(messages_, name, [&] {
    Message message{name};
    for (const Node* part : definition->all("part")) {
      const QName element = part->qualified("element");
      message.parts.push_back(
          {part->required("name"), element,
           element.empty() ? &schemas_.typeNamed(*part, "type") : &schemas_.elementNamed(*part, "element")});
    }
    return message;
  });
}

const Message& Wsdl::opaqueMessage(const QName& name) {
  return messages_.try_emplace(name, Message{.name = name, .opaque = true}).first->second;
}

const Part* Wsdl::part(const Message& message, const std::string& name) {
  if (message.opaque && message.find(name) == nullptr) {
    messages_.at(message.name).parts.push_back({name, {}, &schemas_.opaque()});
  }
  return message.find(name);
}

const Part& Wsdl::header(const Message& message, const std::string& name) {
  // No part has a colon in its name.
  const std::string partName = "header:" + name;
  std::deque<Header>& headers = messages_.at(message.name).headers;
  if (const Header* known = ir::findOrNull(headers, [&](const Header& each) { return each.part.name == partName; })) {
    return known->part;
  }
  const auto isInSoapBinding = [&](const Node& node) {
    return node.name.local == "header" && node.find("message") != nullptr && node["part"] == name;
  };
  // ODE makes a header of the status line of each HTTP response.
  const bool isOptional = name != "Status-Line" && llvm::none_of(library_.imported(), [&](const Node* root) {
                            return anyElement(*root, isInSoapBinding);
                          });
  return headers.emplace_back(Header{{partName, {}, &anyContent()}, isOptional}).part;
}

void Wsdl::closeOpaqueMessages() {
  for (auto& [name, message] : messages_) {
    if (message.parts.empty()) {
      message.mayHaveNoParts = message.opaque;
      part(message, "content");
    }
  }
}

const Node* Wsdl::portTypeOfRole(const Node& partnerLink, const std::string& attribute) {
  const Node* type = library_.lookUp("partnerLinkType", partnerLink, "partnerLinkType");
  const Node* role = type != nullptr ? childNamed(*type, "role", partnerLink[attribute]) : nullptr;
  if (role == nullptr) {
    if (type != nullptr) {
      library_.warnings().add(ir::code::unknownType, partnerLink.find(attribute)->place,
                              ir::inQuotes((*type)["name"]) + " has no role " + ir::inQuotes(partnerLink[attribute]) +
                                  ", so its operations are opaque");
    }
    return nullptr;
  }
  // BPEL4WS 1.1 gives the port type in a child, and such WSDL files live on.
  const Node* child = role->first("portType");
  return child != nullptr ? library_.lookUp("portType", *child, "name")
                          : library_.lookUp("portType", *role, "portType");
}

const Operation* Wsdl::operation(const Node& portType, const std::string& name) {
  const Node* definition = childNamed(portType, "operation", name);
  if (definition == nullptr || definition->first("input") == nullptr) {
    return nullptr;
  }
  return &ir::getOrCreate(operations_, definition, [&] {
    const Node* output = definition->first("output");
    Operation operation{name, portType["name"], &message(*definition->first("input"), "message")};
    operation.output = output != nullptr ? &message(*output, "message") : nullptr;
    for (const Node* fault : definition->all("fault")) {
      operation.faults.push_back(
          {{library_.targetNamespaceOf(portType), fault->required("name")}, &message(*fault, "message")});
    }
    return operation;
  });
}

std::vector<std::string> operationNames(const Node& portType) {
  return ir::mapToVector(portType.all("operation"), [](const Node* operation) { return (*operation)["name"]; });
}

} // namespace lowerc::xml
