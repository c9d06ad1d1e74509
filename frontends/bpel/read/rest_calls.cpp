// The extension BPEL4RESTlight of Apache ODE. Each of its activities is read as an invoke of a partner that stands for
// all REST services.
#include "frontends/bpel/read/extensions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

/// The names of variables, each with the part of a message that it stands for.
using NamedParts = std::vector<std::pair<std::string, std::string>>;

const Node* restCallIn(const Node& wrapper) {
  static const std::set<std::string> methods = {"GET", "PUT", "POST", "DELETE"};
  for (const std::unique_ptr<Node>& child : wrapper.children) {
    if (child->name.space == restNamespace && methods.contains(child->name.local)) {
      return child.get();
    }
  }
  return nullptr;
}

/// The variables whose values an attribute takes in as `$bpelvar[name]`.
void addInserted(llvm::StringRef text, NamedParts& parts) {
  for (text = text.split("$bpelvar[").second; !text.empty(); text = text.split("$bpelvar[").second) {
    const std::string name = text.split(']').first.str();
    if (!llvm::is_contained(llvm::make_first_range(parts), name)) {
      parts.emplace_back(name, name);
    }
  }
}

NamedParts partsNamedBy(const Node& call, std::initializer_list<const char*> attributes) {
  NamedParts parts;
  for (const char* attribute : attributes) {
    if (!call[attribute].empty()) {
      parts.emplace_back(attribute, call[attribute]);
    }
  }
  return parts;
}

const PartnerLink& restPartner(Reading& reading, const Activity& activity) {
  if (reading.restPartner == nullptr) {
    const Activity* process = reading.names.outermost().owner;
    // No declared link has a name with a space.
    reading.restPartner = &reading.process.partnerLinks.emplace_back(
        PartnerLink{"REST services", activity.place, process, {}, "", "server"});
  }
  return *reading.restPartner;
}

const xml::Type& statusType(Reading& reading) {
  static const std::unique_ptr<Node> facets =
      xml::parseDocument("HTTP status", "<restriction xmlns='http://www.w3.org/2001/XMLSchema'>"
                                        "<minInclusive value='100'/><maxInclusive value='599'/></restriction>");
  xml::Type& type = reading.process.madeTypes.emplace_back(reading.schemas.builtIn("int"));
  type.name = {};
  type.text = reading.schemas.builtInText("int");
  xml::restrict(*type.text, *facets);
  return type;
}

const xml::Message& messageOf(Reading& reading, const std::string& name, const NamedParts& parts, Transfer& transfer) {
  xml::Message& message = reading.process.madeMessages.emplace_back(xml::Message{{restNamespace, name}});
  for (const auto& [part, variableName] : parts) {
    const Variable& variable = *reading.names.findVariable(variableName);
    const bool isStatus = name.ends_with("Response") && part == "statusCode";
    message.parts.push_back(isStatus ? xml::Part{part, {}, &statusType(reading)}
                                     : xml::Part{part, variable.element, variable.type});
    transfer.parts.emplace_back(&message.parts.back(), &variable);
  }
  return message;
}

} // namespace

bool readRestCall(Reading& reading, const Node& wrapper, Activity& activity) {
  const Node* call = restCallIn(wrapper);
  if (call == nullptr) {
    return false;
  }
  const std::string& method = call->name.local;
  NamedParts sent = method == "PUT" || method == "POST" ? partsNamedBy(*call, {"request"}) : NamedParts();
  const bool lacksPayload = (method == "PUT" || method == "POST") && sent.empty() && call->children.empty();
  addInserted((*call)["uri"], sent);
  addInserted((*call)["accept"], sent);
  const NamedParts received = partsNamedBy(*call, {"response", "statusCode"});
  const auto isUsable = [&](const auto& part) {
    const Variable* variable = reading.names.findVariable(part.second);
    return variable != nullptr && variable->message == nullptr;
  };
  if (lacksPayload || !llvm::all_of(sent, isUsable) || !llvm::all_of(received, isUsable)) {
    return false;
  }
  const std::string name = reading.restOperations.take(method);
  Exchange& exchange = activity.exchange;
  exchange.partnerLink = &restPartner(reading, activity);
  exchange.operation = &reading.process.madeOperations.emplace_back(
      xml::Operation{name, "REST", &messageOf(reading, name + "Request", sent, exchange.sent),
                     &messageOf(reading, name + "Response", received, exchange.received)});
  activity.kind = Activity::Kind::Invoke;
  if (!activity.isNamed) {
    activity.name = method;
  }
  return true;
}

} // namespace lowerc::bpel
