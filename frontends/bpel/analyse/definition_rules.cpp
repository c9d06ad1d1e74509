#include "frontends/bpel/analyse/static_rules.h"

#include <algorithm>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;

namespace {

/// Whether two definitions say the same, whatever their layout.
bool isSame(const Node& left, const Node& right) {
  const auto sameAttribute = [&](const xml::Attribute& first, const xml::Attribute& second) {
    return first.name == second.name &&
           (first.value == second.value || left.nameIn(first.value) == right.nameIn(second.value));
  };
  const auto sameChild = [](const auto& first, const auto& second) { return isSame(*first, *second); };
  return left.name == right.name &&
         std::is_permutation(left.attributes.begin(), left.attributes.end(), right.attributes.begin(),
                             right.attributes.end(), sameAttribute) &&
         std::equal(left.children.begin(), left.children.end(), right.children.begin(), right.children.end(),
                    sameChild);
}

void checkPortType(const Node& portType, Findings& findings) {
  std::set<std::string> names;
  for (const Node* operation : portType.all("operation")) {
    const Node* input = operation->first("input");
    const Node* output = operation->first("output");
    const auto position = [](const Node* node) { return std::pair(node->place.line, node->place.column); };
    if (output != nullptr && (input == nullptr || position(output) < position(input))) {
      findings.flaw("SA00001", operation->place, "BPEL takes no operation that starts with an output");
    }
    if (!names.insert((*operation)["name"]).second) {
      findings.flaw("SA00002", operation->place, "the operation " + inQuotes((*operation)["name"]) + " is overloaded");
    }
  }
}

/// For each: its property, and the kind and name of what holds that.
using Aliases = std::set<std::tuple<xml::QName, std::string, xml::QName>>;

void checkAlias(const Node& alias, Aliases& known, Findings& findings) {
  const auto has = [&](const char* attribute) { return alias.find(attribute) != nullptr ? 1 : 0; };
  if (has("messageType") != has("part") || has("messageType") + has("type") + has("element") != 1) {
    findings.flaw("SA00020", alias.place, "an alias takes 'messageType' with 'part', or 'type', or 'element'");
  }
  for (const char* attribute : {"messageType", "type", "element"}) {
    if (has(attribute) != 0 &&
        !known.emplace(alias.qualified("propertyName"), attribute, alias.qualified(attribute)).second) {
      findings.flaw("SA00022", alias.place,
                    "the property has another alias for " + inQuotes(alias.qualified(attribute).local));
    }
  }
}

} // namespace

void checkDefinitions(xml::Library& library, const Process& process, Findings& findings) {
  Aliases aliases;
  for (const Node* root : library.imported()) {
    for (const std::unique_ptr<Node>& child : root->children) {
      const std::string& kind = child->name.local;
      if (kind == "portType") {
        checkPortType(*child, findings);
      } else if (kind == "propertyAlias") {
        checkAlias(*child, aliases, findings);
      } else if (kind == "property" && (child->find("type") != nullptr) == (child->find("element") != nullptr)) {
        findings.flaw("SA00019", child->place, "a property takes either 'type' or 'element'");
      }
    }
    xml::forEachElement(*root, [&](const Node& node) {
      if (node.name.local == "redefine" && xml::isSchemaNamespace(node.name.space)) {
        findings.flaw("SA00014", node.place, "a process cannot import a schema that redefines another");
      }
    });
  }
  // Tools copy one schema into every WSDL file that needs it, which does no harm while the copies agree.
  std::set<std::pair<ir::Source, ir::Source>> copies;
  for (const auto& [first, second] : library.clashes()) {
    const std::string name = inQuotes((*second)["name"]);
    if (!isSame(*first, *second)) {
      findings.flaw(process.engine.needsImports ? "SA00014" : ir::code::duplicateName, second->place,
                    name + " is defined otherwise at " + first->place.str() + ", which is used");
    } else if (process.engine.needsImports && copies.emplace(first->place.file, second->place.file).second) {
      findings.flaw(ir::code::duplicateName, second->place, name + " repeats the definition at " + first->place.str());
    }
  }
  for (const auto& [place, definition] : library.unimportedUses()) {
    if (process.needsImports()) {
      findings.flaw("SA00010", place,
                    "nothing imports " + inQuotes(definition->place.file->name()) + ", where this is defined");
    }
  }
}

} // namespace lowerc::bpel
