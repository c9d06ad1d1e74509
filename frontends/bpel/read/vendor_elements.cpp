#include "frontends/bpel/read/dialects.h"
#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/syntax.h"
#include "frontends/bpel/read/tree_edits.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

void setAttribute(Node& node, const std::string& name, const std::string& value) {
  if (node.find(name) == nullptr) {
    node.attributes.push_back({{"", name}, value, node.place});
  }
}

void makeSpec(Node& spec, const std::string& name) {
  spec.name = {bpelNamespace, name};
  for (const Owned& child : spec.children) {
    if (isOracle(*child, "query") || isOracle(*child, "literal")) {
      child->name.space = bpelNamespace;
    }
  }
  // In BPEL4WS 1.1, the text of a from-spec without attributes would be a literal.
  if (spec.attributes.empty() && xml::trimmed(spec.text.value).starts_with('$')) {
    spec.attributes.push_back({{oracleNamespace, "name"}, "", spec.place});
  }
}

/// A property is written like a spec with a name. That spec becomes its only child.
void giveSpec(Owned& property, const std::string& name) {
  const xml::QName own = property->name;
  Node& spec = *property;
  wrap(property, own.local).name = own;
  if (xml::Attribute* label = attributeOf(spec, "name")) {
    label->name.space = oracleNamespace;
  }
  makeSpec(spec, name);
}

/// The index hides the variable of its name, so that each branch has its own.
void flowN(Node& node) {
  node.name = {bpelNamespace, "forEach"};
  setAttribute(node, "name", "flowN");
  setAttribute(node, "parallel", "yes");
  if (xml::Attribute* index = attributeOf(node, "indexVariable")) {
    index->name.local = "counterName";
  }
  Owned scope = makeElement("scope", node.place);
  scope->isImplied = true;
  static const std::set<std::string> staying = {"source", "target", "sources", "targets", "annotation"};
  moveChildren(node, *scope, [](const Node& child) { return !staying.contains(child.name.local); });
  adopt(node, makeElement("startCounterValue", node.place)).text.value = "1";
  node.children.back()->text.file = node.place.file;
  node.children.back()->text.anchors = {{0, node.place.file->offsetOf(node.place.line, node.place.column)}};
  if (const std::optional<xml::Attribute> count = takeAttribute(node, "N")) {
    adopt(node, makeElement("finalCounterValue", count->place)).text = count->text();
  }
  adopt(node, std::move(scope));
}

void unwrap(Owned& wrapper, const std::string& space) {
  if (wrapper->name != xml::QName{space, "extensionActivity"} || wrapper->children.size() != 1) {
    return;
  }
  if (Owned& only = wrapper->children.front(); isOracle(*only, "flowN") || isOracle(*only, "validate")) {
    llvm::append_range(only->prefixes, wrapper->prefixes);
    only->parent = wrapper->parent;
    wrapper = Owned(std::move(only));
  }
}

void oracleElement(Owned& element) {
  const std::string name = element->name.local;
  const std::string& parent = element->parent->name.local;
  if (name == "flowN") {
    flowN(*element);
  } else if (name == "validate") {
    element->name.space = bpelNamespace;
  } else if ((name == "from" || name == "to" || name == "target") && kindOfOracleOperation(*element->parent)) {
    makeSpec(*element, name == "from" ? name : "to");
  } else if (name == "toProperty" || name == "inputProperty" ||
             (name == "property" && (parent == "reply" || parent == "invoke"))) {
    giveSpec(element, "from");
  } else if (name == "fromProperty" || name == "outputProperty" ||
             (name == "property" && (parent == "receive" || parent == "onMessage"))) {
    giveSpec(element, "to");
  }
}

void standardElement(Node& node) {
  const std::string& name = node.name.local;
  if (const xml::Attribute* method = node.attributeCalled({oracleNamespace, "method"})) {
    setAttribute(node, "operation", std::string(method->value));
  }
  if (name == "partnerLink" && node.attributeCalled({oracleNamespace, "wadl"}) != nullptr) {
    setAttribute(node, "myRole", "resource");
    setAttribute(node, "partnerRole", "resource");
  }
  if (xml::Attribute* validation = name == "assign" ? attributeOf(node, "validate", true) : nullptr) {
    validation->name.space.clear();
  }
  // IBM writes a snippet or a human task as an invoke.
  if (name == "invoke" && node["partnerLink"] == "null" && node.qualified("portType").space == ibmNamespace) {
    node.name.local = "extensionActivity";
    for (const char* each : std::array{"partnerLink", "portType", "operation"}) {
      takeAttribute(node, each);
    }
  }
}

/// `space` is that of the standard's elements in the process's dialect.
void rewriteWithin(Node& node, const std::string& space) {
  const auto isImport = [](const Owned& child) {
    return isOracle(*child, "exec") && child->find("import") != nullptr && child->text.isBlank();
  };
  std::erase_if(node.children, isImport);
  for (Owned& child : node.children) {
    unwrap(child, space);
    if (child->name.space == oracleNamespace) {
      oracleElement(child);
    } else if (child->name.space == space) {
      standardElement(*child);
    }
    const std::string& name = child->name.local;
    if (name != "annotation" && name != "literal" && name != "from") {
      rewriteWithin(*child, space);
    }
  }
}

} // namespace

void rewriteVendorElements(Node& process) {
  rewriteWithin(process, process.name.space);
}

} // namespace lowerc::bpel
