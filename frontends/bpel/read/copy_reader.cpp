#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;
using xml::XPath;

namespace {

/// Whether the spec has all that one of the standard's variants needs, and nothing that it does not allow.
bool isOneVariant(const Node& spec) {
  static const std::vector<std::pair<std::string, std::set<std::string>>> variants = {
      {"variable", {"variable", "part", "query"}},
      {"variable", {"variable", "property"}},
      {"variable", {"variable", "header", "query"}},
      {"partnerLink", {"partnerLink", "endpointReference"}},
      {"TEXT", {"TEXT", "expressionLanguage"}},
      {"literal", {"literal"}},
      {"opaque", {"opaque"}}};
  std::set<std::string> given;
  for (const xml::Attribute& attribute : spec.attributes) {
    given.insert(attribute.name.space.empty() ? attribute.name.local : "documentation");
  }
  for (const std::unique_ptr<Node>& child : spec.children) {
    given.insert(child->name.space == bpelNamespace ? child->name.local : "documentation");
  }
  given.insert(spec.text.isBlank() ? "documentation" : "TEXT");
  given.erase("documentation");
  return llvm::any_of(variants, [&](const auto& variant) {
    return given.contains(variant.first) &&
           std::includes(variant.second.begin(), variant.second.end(), given.begin(), given.end());
  });
}

void checkForm(Reading& reading, const Node& spec) {
  if (isOneVariant(spec)) {
    return;
  }
  const bool ignoresText =
      reading.process.engine.ignoresTextBesideVariable && spec.find("variable") != nullptr && !spec.text.isBlank();
  const std::array sources = {spec.first("literal") != nullptr, spec.find("variable") != nullptr,
                              spec.find("partnerLink") != nullptr, !spec.text.isBlank() && !ignoresText};
  const std::string message = "<" + spec.name.local +
                              "> takes one of a variable, a property, a partner link, an expression and a literal, "
                              "and nothing that belongs to another" +
                              (ignoresText ? "; ODE ignores the text beside a variable" : "");
  const bool selects = spec.find("part") != nullptr || spec.first("query") != nullptr;
  const bool isClear = llvm::count(sources, true) == 1 && (spec.find("property") == nullptr || !selects) &&
                       (sources[1] || (!selects && spec.find("property") == nullptr));
  reading.findings.report(!isClear, "SA00032", spec.place, message);
}

const PartnerLink* readEndpoint(Reading& reading, const Node& spec) {
  const PartnerLink& link = reading.names.partnerLink(spec);
  const bool isSource = spec.name.local == "from";
  const bool isMine = isSource && spec["endpointReference"] == "myRole";
  if (isSource && !isMine && spec["endpointReference"] != "partnerRole") {
    reading.findings.flaw("SA00032", spec.place, "'endpointReference' must be myRole or partnerRole");
  }
  if ((isMine ? link.myRole : link.partnerRole).empty()) {
    reading.findings.flaw(isMine     ? "SA00035"
                          : isSource ? "SA00036"
                                     : "SA00037",
                          spec.place,
                          "the partner link " + inQuotes(link.name) + " has no " + (isMine ? "myRole" : "partnerRole"));
  }
  return &link;
}

void readVariable(Reading& reading, const Node& spec, const Variable& named, Operand& read) {
  const Node* query = spec.first("query");
  if (const xml::Attribute* property = spec.find("property")) {
    read.expression = selectProperty(reading, named, spec.qualified("property"), property->place);
    read.reference.variable = read.expression->variables.empty() ? &named : nullptr;
    return;
  }
  if (named.isJson) {
    read.reference = {&named};
    return;
  }
  // A header that has the name of a part is that part.
  const char* selector = spec.find("header") != nullptr ? "header" : "part";
  read.isHeader =
      spec.find("header") != nullptr && named.message != nullptr && named.message->find(spec["header"]) == nullptr;
  if (read.isHeader) {
    read.reference = {&named, &reading.wsdl.header(*named.message, spec["header"])};
  } else {
    const xml::Attribute* given = spec.find(selector);
    read.reference = referenceTo(reading, named, spec[selector], given != nullptr ? given->place : spec.place);
  }
  if (query != nullptr && read.reference.isMessage()) {
    reading.findings.fatal("SA00032", query->place, "a query into a message needs the attribute 'part'");
  } else if (query != nullptr && !query->text.isBlank()) {
    read.expression = readExpression(reading, query, query->place);
  }
}

/// A constant selects no node, which the standard makes a fault. What anything else would write is anyone's guess.
void refuseTarget(Reading& reading, Operand& to) {
  const XPath tree = to.expression.value_or(Expression()).tree;
  const std::string message = "the target of a copy must start with a variable";
  if (tree.kind == XPath::Kind::Literal || tree.kind == XPath::Kind::Number) {
    reading.findings.flaw("SA00033", to.place, message);
    to.expression = failure("selectionFailure", "the target is a constant", to.place);
  } else if (tree.text != call::opaque) {
    reading.findings.fatal("SA00033", to.place, message);
  }
}

void checkTypes(Reading& reading, const Copy& copy) {
  const auto messageOf = [](const Operand& operand) {
    return operand.isWholeMessage() ? operand.reference.variable->message : nullptr;
  };
  const xml::Message* from = messageOf(copy.from);
  const xml::Message* to = messageOf(copy.to);
  const bool isOpen = copy.from.expression && copy.from.expression->tree.text.starts_with('#');
  if (from != to && !isOpen) {
    reading.findings.flaw("SA00043", copy.from.place, "a message can only be copied to a variable of its type");
  }
  if (copy.keepsName && (from != nullptr || copy.from.partnerLink != nullptr || copy.to.partnerLink != nullptr ||
                         (copy.from.literal != nullptr && copy.from.literal->children.empty()))) {
    reading.findings.flaw("SA00042", copy.from.place, "keepSrcElementName needs an element on both sides");
  }
}

/// `getVariableData` fails by itself where its path selects nothing, and the operation decides that here.
Operand readSource(Reading& reading, const Node& from) {
  Operand source = readOperand(reading, from);
  if (source.expression && source.expression->tree.text == call::single) {
    source.expression->tree = XPath(source.expression->tree.operands.front());
  }
  return source;
}

Copy readCopy(Reading& reading, const Node& node, const Node& from, const Node& to) {
  const auto isOn = [&](const char* name) {
    // Oracle writes these in a namespace of its own.
    return llvm::any_of(node.attributes,
                        [&](const xml::Attribute& each) { return each.name.local == name && isYes(each.value); });
  };
  const Engine& engine = reading.process.engine;
  Copy copy = readCopyTo(reading, readSource(reading, from), to);
  copy.ignoresMissingData = isOn("ignoreMissingFromData") || engine.ignoresMissingData;
  copy.ignoresUninitialised =
      isOn("ignoreUninitializedFromVariable") || (copy.ignoresMissingData && engine.ignoresUnsetSource);
  copy.insertsMissingData = isOn("insertMissingToData");
  copy.keepsName = isOn("keepSrcElementName");
  if (copy.kind == Copy::Kind::Copy) {
    checkTypes(reading, copy);
  }
  return copy;
}

void readOracleOperation(Reading& reading, const Node& node, Copy::Kind kind, Activity& assign) {
  const bool hasSource = kind != Copy::Kind::Remove && kind != Copy::Kind::Rename;
  const Node* from = childIn(node, bpelNamespace, "from");
  const Node* to = childIn(node, bpelNamespace, "to");
  if (to == nullptr || (hasSource && from == nullptr)) {
    reading.findings.fatal(ir::code::invalidDocument, node.place,
                           "<" + node.name.local + "> needs " + (hasSource ? "a <from> and a <to>" : "a <target>"));
    return;
  }
  Copy copy = readCopyTo(reading, hasSource ? readSource(reading, *from) : Operand{node.place}, *to);
  if (copy.kind == Copy::Kind::Copy) {
    copy.kind = kind;
    copy.name = node.qualified("elementTo");
    copy.typeName = node["typeCastTo"];
    copy.ignoresMissingData = isYes(node["ignoreMissingFromData"]);
  }
  const auto isWhole = [](const Operand& each) { return each.partnerLink != nullptr || each.isWholeMessage(); };
  if (isWhole(copy.from) || isWhole(copy.to)) {
    reading.findings.fatal(ir::code::invalidDocument, node.place,
                           "<" + node.name.local + "> takes nodes, and no whole message or partner link");
  }
  assign.copies.push_back(std::move(copy));
}

void readExtensionOperations(Reading& reading, const Node& wrapper, Activity& assign) {
  const auto isKnown = [](const std::unique_ptr<Node>& each) { return kindOfOracleOperation(*each).has_value(); };
  if (llvm::none_of(wrapper.children, isKnown)) {
    assign.copies.push_back({.from = {wrapper.place}, .extension = readExtension(reading, wrapper)});
    return;
  }
  for (const std::unique_ptr<Node>& child : wrapper.children) {
    if (const std::optional<Copy::Kind> kind = kindOfOracleOperation(*child)) {
      readOracleOperation(reading, *child, *kind, assign);
    } else if (!isAnnotation(*child)) {
      assign.copies.push_back({.from = {child->place}, .extension = readExtension(reading, *child)});
    }
  }
}

void noteTarget(const XPath& target, const xml::QName& root, xml::NamedPaths& paths) {
  const XPath* path = &target;
  while (path->kind != XPath::Kind::Path && !path->operands.empty()) {
    path = &path->operands.front();
  }
  xml::NamedPaths* current = &paths;
  for (const xml::XPathStep& step : path->steps) {
    const bool namesRoot = path->text == "/" && &step == path->steps.data() && (root.empty() || step.name == root);
    if (namesRoot || step.axis == "self" || step.axis == "filter") {
      continue;
    }
    if (step.test != "name" || !step.leadsDownOnce()) {
      return;
    }
    current = &current->below[step.axis == "attribute" ? xml::attributeName(step.name) : step.name];
  }
}

} // namespace

std::optional<Copy::Kind> kindOfOracleOperation(const Node& element) {
  using Kind = Copy::Kind;
  static const std::map<std::string, Kind> kinds = {
      {"append", Kind::Append},           {"insertBefore", Kind::InsertBefore},
      {"insertAfter", Kind::InsertAfter}, {"copyList", Kind::CopyList},
      {"remove", Kind::Remove},           {"rename", Kind::Rename}};
  const auto found = element.name.space == oracleNamespace ? kinds.find(element.name.local) : kinds.end();
  return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

Copy readCopyTo(Reading& reading, Operand from, const Node& to) {
  Copy copy{std::move(from)};
  copy.takesAnyText = !reading.dialect().isStandard();
  const std::vector<const Variable*> named = variablesNamedIn(reading, to["variable"] + " " + to.text.value);
  if (!named.empty() && (named.front()->isJson || (isJavaScript(to) && !to.text.isBlank()))) {
    copy.to = {.place = to.place, .reference = {named.front()}};
    copy.kind = Copy::Kind::Overwrite;
    copy.whyUnknown = "what JavaScript or a JSON variable is given is taken as unknown";
    return copy;
  }
  copy.to = readOperand(reading, to);
  if (copy.to.partnerLink == nullptr && startOf(copy.to).variable == nullptr && copy.to.expression) {
    refuseTarget(reading, copy.to);
  }
  return copy;
}

void noteTargets(Process& process) {
  std::map<const Variable*, Variable*> variables;
  for (Variable& variable : process.variables) {
    variables[&variable] = &variable;
  }
  forEachActivity(*process.root, [&](const Activity& activity) {
    forEachCopy(activity, [&](const Copy& copy) {
      const auto [variable, part] = startOf(copy.to);
      if (variable != nullptr && copy.to.expression) {
        noteTarget(copy.to.expression->tree, part != nullptr ? part->element : variable->element,
                   variables.at(variable)->targets[part != nullptr ? part->name : ""]);
      }
    });
  });
}

Operand readOperand(Reading& reading, const Node& spec) {
  checkForm(reading, spec);
  Operand read{spec.place, spec.first("literal")};
  if (read.literal != nullptr) {
    if (read.literal->children.size() > (read.literal->text.isBlank() ? 1 : 0)) {
      reading.findings.fatal("SA00038", read.literal->place, "a literal holds either text or one element");
    }
  } else if (spec.find("partnerLink") != nullptr) {
    read.partnerLink = readEndpoint(reading, spec);
  } else if (const Variable* named = reading.names.variable(spec, "variable")) {
    readVariable(reading, spec, *named, read);
  } else {
    read.expression = readExpression(reading, isOpaque(spec, "variable") ? nullptr : &spec, spec.place);
    const XPath& tree = read.expression->tree;
    if (tree.kind == XPath::Kind::Variable && read.expression->variables.at(tree.text).isMessage()) {
      return {.place = spec.place, .reference = read.expression->variables.at(tree.text)};
    }
  }
  return read;
}

void readAssign(Reading& reading, const Node& node, Activity& assign) {
  for (const std::unique_ptr<Node>& child : node.children) {
    if (child->name == xml::QName{bpelNamespace, "extensionAssignOperation"}) {
      readExtensionOperations(reading, *child, assign);
    } else if (child->name == xml::QName{bpelNamespace, "copy"}) {
      const Node* from = reading.requiredChild(*child, "from");
      const Node* to = reading.requiredChild(*child, "to");
      if (from != nullptr && to != nullptr) {
        assign.copies.push_back(readCopy(reading, *child, *from, *to));
      }
    }
  }
  if (assign.copies.empty() && node.first("copy") == nullptr && !reading.dialect().isAbstract) {
    reading.findings.flaw(ir::code::invalidDocument, node.place, "<assign> needs a <copy>");
  }
  for (const Copy& copy : assign.copies) {
    if (const Variable* target = startOf(copy.to).variable; target != nullptr && isYes(node["validate"])) {
      assign.validated.push_back(target);
    }
  }
}

} // namespace lowerc::bpel
