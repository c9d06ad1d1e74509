#include "frontends/conversation/read/service.h"

#include "ir/build/builder.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;
using xml::Node;
using xml::Particle;
using xml::QName;

namespace {

/// The child in whichever version of the SOAP binding's namespace.
const Node* soapChild(const Node* parent, const std::string& local) {
  for (std::size_t index = 0; parent != nullptr && index < parent->children.size(); ++index) {
    const Node& child = *parent->children[index];
    if (child.name.local == local && child.name.space.find("/wsdl/soap") != std::string::npos) {
      return &child;
    }
  }
  return nullptr;
}

std::string attributeOf(const Node* node, const std::string& attribute) {
  return node != nullptr ? (*node)[attribute] : "";
}

/// Leaves out the parts that the binding of this `input` or `output` puts into headers.
std::vector<const Node*> bodyParts(const Node& message, const Node* bound) {
  std::vector<const Node*> parts = message.all("part");
  for (std::size_t index = 0; bound != nullptr && index < bound->children.size(); ++index) {
    const Node& header = *bound->children[index];
    if (header.name.local == "header" && header.qualified("message").local == message["name"]) {
      std::erase_if(parts, [&](const Node* part) { return (*part)["name"] == header["part"]; });
    }
  }
  return parts;
}

class ServiceReader {
public:
  ServiceReader(xml::Library& library, xml::Schemas& schemas) : library_(library), schemas_(schemas) {}

  Service run() {
    const std::vector<const Node*> roots = library_.imported();
    for (const Node* root : roots) {
      noteBindings(*root);
    }
    for (const Node* root : roots) {
      if (!service_.place && root->name.local != "schema") {
        const std::string stem = std::filesystem::path(root->place.file->name()).stem().string();
        service_.name = (*root)["name"].empty() ? stem : (*root)["name"];
        service_.place = root->place;
      }
      for (const Node* portType : root->all("portType")) {
        for (const Node* each : portType->all("operation")) {
          addOperation1(*each);
        }
      }
      for (const Node* each : root->all("interface")) {
        addInterface(*each);
      }
    }
    return std::move(service_);
  }

private:
  void noteBindings(const Node& root) {
    for (const Node* binding : root.all("binding")) {
      if (soapChild(binding, "binding") == nullptr) {
        continue;
      }
      for (const Node* operation : binding->all("operation")) {
        bindings_.emplace(std::pair(binding->qualified("type").local, (*operation)["name"]), operation);
      }
    }
  }

  MessageType& addType(const std::string& name, const Place& place) {
    return service_.types.emplace_back(
        MessageType{.name = names_.take(name), .place = place, .type = &schemas_.opaque()});
  }

  void giveElement(MessageType& type, const Node& user) {
    const Node* declaration = library_.lookUp("element", user, "element");
    type.element = user.qualified("element");
    type.schemaFile = declaration != nullptr ? declaration->place.file->name() : "";
    type.type = &schemas_.typeOfDeclaration(declaration);
  }

  void giveWrapper(MessageType& type, const std::vector<const Node*>& parts) {
    xml::Type& wrapper = service_.wrappers.emplace_back();
    Particle& all = wrapper.content.parts.emplace_back(Particle{.isUnordered = true});
    for (const Node* part : parts) {
      const bool isElement = part->find("element") != nullptr;
      all.parts.push_back(
          {.kind = Particle::Kind::Element,
           .name = isElement ? part->qualified("element") : QName{"", part->required("name")},
           .type = isElement ? &schemas_.elementNamed(*part, "element") : &schemas_.typeNamed(*part, "type")});
    }
    type.type = &wrapper;
  }

  const MessageType& typeOfMessage(const Node& use, const Node* bound, bool isRpc) {
    const Place& place = use.require("message").place;
    QName name = use.qualified("message");
    // Some tools leave out the prefix, although the default namespace is WSDL's own.
    if (name.space == use.name.space) {
      name.space = library_.targetNamespaceOf(use);
    }
    const Node* message = library_.lookUp("message", name, place);
    const std::vector<const Node*> parts = message != nullptr ? bodyParts(*message, bound) : std::vector<const Node*>();
    const bool isElement = !isRpc && parts.size() == 1 && parts.front()->find("element") != nullptr;
    return *getOrCreate(messages_, {name, isElement}, [&] {
      MessageType& type = addType(name.local, message != nullptr ? message->place : use.place);
      if (isElement) {
        giveElement(type, *parts.front());
      } else if (message != nullptr) {
        giveWrapper(type, parts);
      }
      return &type;
    });
  }

  Document document1(const Node& use, bool isFirst, bool isInbound) {
    const Node& operation = *use.parent;
    const Node* binding = lookupOr(bindings_, std::pair((*operation.parent)["name"], operation["name"]), nullptr);
    const bool isFault = use.name.local == "fault";
    const Node* bound = binding != nullptr && !isFault ? binding->first(use.name.local) : nullptr;
    std::string style = attributeOf(soapChild(binding, "operation"), "style");
    if (style.empty() && binding != nullptr) {
      style = attributeOf(soapChild(binding->parent, "binding"), "style");
    }
    Document document{&typeOfMessage(use, bound, style == "rpc" && !isFault), isInbound, isFault};
    document.label = use["name"];
    document.place = use.place;
    document.root = document.type->element;
    if (document.root.empty()) {
      const std::string space = attributeOf(soapChild(bound, "body"), "namespace");
      document.isBare = isFault || (binding != nullptr && style != "rpc");
      document.root = {space.empty() ? library_.targetNamespaceOf(operation) : space,
                       document.isBare ? document.type->name : operation["name"] + (isFirst ? "" : "Response")};
    }
    return document;
  }

  void addOperation1(const Node& node) {
    std::vector<const Node*> uses;
    for (const std::unique_ptr<Node>& child : node.children) {
      if (child->name.space == node.name.space && (child->name.local == "input" || child->name.local == "output")) {
        uses.push_back(child.get());
      }
    }
    if (uses.empty() || uses.size() > 2 || (uses.size() == 2 && uses[0]->name == uses[1]->name)) {
      throw Error(code::invalidDocument, node.place, "an operation needs one <input>, one <output>, or one of each");
    }
    const bool isInbound = uses.front()->name.local == "input";
    Operation operation{node.required("name"), (*node.parent)["name"], node.place,
                        document1(*uses.front(), true, isInbound)};
    operation.mayGoUnanswered = uses.size() == 1;
    llvm::append_range(uses, node.all("fault"));
    for (const Node* reply : llvm::drop_begin(uses)) {
      operation.replies.push_back(document1(*reply, false, !isInbound));
    }
    service_.operations.push_back(std::move(operation));
  }

  /// The interface and all that it extends.
  std::vector<const Node*> lineageOf(const Node& interface) {
    std::vector<const Node*> lineage = {&interface};
    for (std::size_t next = 0; next < lineage.size(); ++next) {
      const Node& heir = *lineage[next];
      for (const std::string& written : xml::words(heir["extends"])) {
        if (const Node* base = library_.lookUp("interface", heir.nameIn(written), heir.place)) {
          addOnce(lineage, base);
        }
      }
    }
    return lineage;
  }

  const Node& faultOf(const Node& use) {
    std::vector<std::string> known;
    for (const Node* interface : lineageOf(*use.parent->parent)) {
      for (const Node* fault : interface->all("fault")) {
        if (known.emplace_back((*fault)["name"]) == use.qualified("ref").local) {
          return *fault;
        }
      }
    }
    throw Error(code::unknownName, use.place, unknownNameMessage("fault", use.qualified("ref").local, known));
  }

  Document document2(const Node& use, bool isFirst) {
    const bool isFault = use.name.local.ends_with("fault");
    const Node& holder = isFault ? faultOf(use) : use;
    const std::string written = holder["element"];
    const bool isElement = !written.empty() && !written.starts_with('#');
    const std::string standIn = isFault ? holder["name"] : (*use.parent)["name"] + (isFirst ? "Request" : "Response");
    const QName root = isElement ? holder.qualified("element") : QName{library_.targetNamespaceOf(holder), standIn};
    const MessageType* known = getOrCreate(messages_, {root, isElement}, [&] {
      MessageType& type = addType(root.local, holder.place);
      if (isElement) {
        giveElement(type, holder);
      } else if (written == "#none") {
        giveWrapper(type, {});
      }
      return &type;
    });
    return {known, use.name.local.starts_with("in"), isFault, root, !isElement, holder["name"], use.place};
  }

  void addOperation2(const Node& node) {
    std::vector<const Node*> messages;
    std::vector<const Node*> faults;
    for (const std::unique_ptr<Node>& child : node.children) {
      const std::string& kind = child->name.local;
      if (child->name.space == node.name.space && (kind.ends_with("put") || kind.ends_with("fault"))) {
        (kind.ends_with("put") ? messages : faults).push_back(child.get());
      }
    }
    if (messages.empty() || messages.size() > 2 || (messages.size() == 2 && messages[0]->name == messages[1]->name)) {
      throw Error(code::unsupported, node.place, "an operation needs one <input>, one <output>, or one of each");
    }
    const std::string pattern = node["pattern"].substr(node["pattern"].find_last_of('/') + 1);
    if (messages.size() == 2 && pattern.starts_with("out") != (messages.front()->name.local == "output")) {
      std::swap(messages[0], messages[1]);
    }
    Operation operation{node.required("name"), (*node.parent)["name"], node.place, document2(*messages.front(), true)};
    operation.mayGoUnanswered = messages.size() == 1 || pattern.find("-opt") != std::string::npos;
    llvm::append_range(messages, faults);
    for (const Node* use : llvm::drop_begin(messages)) {
      if (const Document reply = document2(*use, false); reply.isInbound != operation.first.isInbound) {
        operation.replies.push_back(reply);
      } else {
        library_.warnings().add(code::unsupported, use->place, "a fault that answers a reply is no part of the model");
      }
    }
    service_.operations.push_back(std::move(operation));
  }

  void addInterface(const Node& interface) {
    for (const Node* each : lineageOf(interface)) {
      if (interfaces_.insert(each).second) {
        for (const Node* operation : each->all("operation")) {
          addOperation2(*operation);
        }
      }
    }
  }

  xml::Library& library_;
  xml::Schemas& schemas_;
  Service service_;
  UniqueNames names_{"-"};
  /// By the names of the port type and the operation.
  std::map<std::pair<std::string, std::string>, const Node*> bindings_;
  /// By name, and by whether it is one element.
  std::map<std::pair<QName, bool>, const MessageType*> messages_;
  std::set<const Node*> interfaces_;
};

} // namespace

Service readService(xml::Library& library, xml::Schemas& schemas) {
  return ServiceReader(library, schemas).run();
}

} // namespace lowerc::conversation
