// Finds the definitions that the parts of a schema refer to.
#include "frontends/common/xml/schema.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

namespace {

bool isWithin(const Node& inner, const Node* outer) {
  return &inner == outer || (inner.parent != nullptr && isWithin(*inner.parent, outer));
}

} // namespace

QName Schemas::referenceIn(const std::string& kind, const Node& user, const std::string& written) {
  QName name = written.empty() ? QName() : user.nameIn(written);
  if (!name.space.empty() || !isSchemaNamespace(user.name.space)) {
    return name;
  }

  // A schema without a namespace takes that of the schema that includes it, and so do its references.
  QName own{library_.targetNamespaceOf(user), name.local};
  if (schemaAround(user).find("targetNamespace") == nullptr) {
    return own;
  }
  // Authors also forget the prefix of their own namespace.
  return library_.find(kind, name) == nullptr && library_.find(kind, own) != nullptr ? own : name;
}

const Node* Schemas::lookUp(const std::string& kind, const Node& user, const std::string& attribute) {
  const Node* found = library_.lookUp(kind, referenceIn(kind, user, user[attribute]), user.placeOf(attribute));
  if (attribute != "base" && kind != "group" && kind != "attributeGroup") {
    return found;
  }
  // A redefinition builds on the definition that it takes the place of.
  for (const Node* each = found; each != nullptr; each = library_.originalOf(*each)) {
    if (each->parent->name.local == "redefine" && isWithin(user, each)) {
      return library_.originalOf(*each);
    }
  }
  return found;
}

std::vector<const Node*> Schemas::referencesOf(const Node& node) {
  std::vector<const Node*> found;
  const auto follow = [&](const std::string& kind, const std::string& attribute) {
    for (const std::string& written : words(node[attribute])) {
      const QName name = referenceIn(kind, node, written);
      if (name.space != soapEncodingNamespace &&
          (kind == "type" ? predefined(name) : typeOfXmlAttribute(name)) == nullptr) {
        const Node* definition = library_.find(kind, name);
        found.push_back(definition != nullptr ? definition : library_.lookUp(kind, name, node.find(attribute)->place));
      }
    }
  };
  for (const char* attribute : {"type", "base", "itemType", "memberTypes"}) {
    follow("type", attribute);
  }
  follow(node.name.local, "ref");
  follow("element", "substitutionGroup");
  if (node.parent != nullptr && node.parent->name.local == "schema") {
    const QName name{library_.targetNamespaceOf(node), node["name"]};
    llvm::append_range(found, library_.variantsOf(node.name.local == "element" ? "element" : "type", name));
  }
  found.push_back(library_.originalOf(node));
  return found;
}

void Schemas::checkReferences(const Node& start) {
  std::vector<const Node*> pending = {&start};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr || node->name.local == "annotation" || !isSchemaNamespace(node->name.space) ||
        (*node)["use"] == "prohibited" || !checked_.insert(node).second) {
      continue;
    }
    llvm::append_range(pending, referencesOf(*node));
    for (const std::unique_ptr<Node>& child : llvm::reverse(node->children)) {
      pending.push_back(child.get());
    }
  }
}

} // namespace lowerc::xml
