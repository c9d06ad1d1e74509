// Reads what stands in a template or variable of a stylesheet.
#include "frontends/common/trees/trees.h"
#include "frontends/common/xml/locations.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xslt/stylesheet.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace lowerc::xslt {

using namespace ir;
using xml::Node;
using xml::XPath;
using Kind = Instruction::Kind;

namespace {

XPath literal(const std::string& text, const Place& place) {
  return {XPath::Kind::Literal, place, text};
}

/// Returns whether the call of `document()` names a file that can be read.
bool loadDocument(const XPath& call, Stylesheet& sheet) try {
  if (call.operands.size() != 1 || call.operands[0].kind != XPath::Kind::Literal) {
    return false;
  }
  const std::string& location = call.operands[0].text;
  const std::filesystem::path own = call.place.file->name();
  const std::string path = (location.empty() ? own : own.parent_path() / xml::pathOfLocation(location)).string();
  sheet.documents[location] = xml::parseFile(path);
  return true;
} catch (const Error&) {
  return false; // An engine may fail or go on.
}

void noteWhatMayFail(const XPath& expr, Stylesheet& sheet) {
  static const std::set<std::string> ofXslt = {
      "current", "key", "generate-id", "format-number", "system-property", "element-available", "function-available"};
  xml::forEachPart(expr, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Call && !xpath::isKnownCall(part) && !ofXslt.contains(part.text) &&
        part.function.local != "node-set" && (part.text != "document" || !loadDocument(part, sheet))) {
      sheet.possibleErrors.push_back({"the function " + inQuotes(part.text) + " is not known", part.place});
    } else if (sheet.isVersion2 && part.kind == XPath::Kind::Operator && part.text != "|" && part.text != "and" &&
               part.text != "or") {
      sheet.possibleErrors.push_back(
          {"in XSLT 2.0, " + inQuotes(part.text) + " fails on values of other types", part.place});
    }
  });
  if (!sheet.isVersion2 && xml::needsXPath2(expr)) {
    sheet.possibleErrors.push_back({"not every engine takes XPath 2.0 in XSLT 1.0", expr.place});
  }
}

/// Where the expression that starts at `start` ends.
std::size_t closingBrace(const std::string& text, std::size_t start) {
  std::size_t index = text.find_first_of("}'\"", start);
  while (index != std::string::npos && text[index] != '}') {
    index = text.find(text[index], index + 1);
    if (index != std::string::npos) {
      index = text.find_first_of("}'\"", index + 1);
    }
  }
  return index;
}

/// XSLT 1.0 takes the first item of a value, and 2.0 all.
XPath asText(XPath value, const Stylesheet& sheet, const std::string& separator = " ") {
  const Place place = value.place;
  return sheet.isVersion2 ? xml::callOf("string-join", {std::move(value), literal(separator, place)}, place) : value;
}

std::string separatorOf(const Node& node) {
  const xml::Attribute* separator = node.find("separator");
  return separator != nullptr ? separator->value : " ";
}

/// An attribute value template, as one expression.
XPath readTemplate(const Node& holder, const xml::Attribute& attribute, Stylesheet& sheet) {
  const std::string& text = attribute.value;
  std::vector<XPath> parts;
  std::string fixed;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const bool isBrace = text[index] == '{' || text[index] == '}';
    if (!isBrace || (index + 1 < text.size() && text[index + 1] == text[index])) {
      fixed += text[index];
      index += isBrace ? 1 : 0;
      continue;
    }
    const std::size_t end = text[index] == '{' ? closingBrace(text, index + 1) : std::string::npos;
    if (end == std::string::npos) {
      throw Error(code::syntax, attribute.place, "the braces of this attribute do not match");
    }
    // Blanks keep the expression at its place in the file.
    xml::Text own = attribute.text();
    own.value = std::string(index + 1, ' ') + text.substr(index + 1, end - index - 1);
    if (!fixed.empty()) {
      parts.push_back(literal(std::exchange(fixed, ""), attribute.place));
    }
    parts.push_back(asText(readExpression(holder, own, sheet), sheet));
    index = end;
  }
  if (!fixed.empty() || parts.empty()) {
    parts.push_back(literal(fixed, attribute.place));
  }
  return parts.size() == 1 ? parts.front() : xml::callOf("concat", parts, attribute.place);
}

Instruction textOf(XPath expr) {
  return {.kind = Kind::Text, .place = expr.place, .select = std::move(expr)};
}

void addUnknownAttributes(const Node& node, Instruction& element) {
  const auto usesSets = [](const xml::Attribute& each) { return each.name.local == "use-attribute-sets"; };
  if (llvm::any_of(node.attributes, usesSets)) {
    const Instruction attribute{Kind::Attribute, node.place, {}, {}, {{Kind::UnknownText, node.place}}};
    element.body.insert(element.body.begin(), {Kind::UnknownLoop, node.place, {}, {}, {attribute}});
  }
}

Instruction readLiteralElement(const Node& node, Stylesheet& sheet) {
  Instruction element{Kind::Element, node.place, node.name};
  for (const xml::Attribute& attribute : node.attributes) {
    if (attribute.name.space != xsltNamespace) {
      element.body.push_back(
          {Kind::Attribute, attribute.place, attribute.name, {}, {textOf(readTemplate(node, attribute, sheet))}});
    }
  }
  llvm::append_range(element.body, readBody(node, sheet));
  addUnknownAttributes(node, element);
  return element;
}

Instruction readNamedNode(const Node& node, Stylesheet& sheet) {
  const bool isElement = node.name.local == "element";
  Instruction made{isElement ? Kind::Element : Kind::Attribute, node.place, {}, {}, readBody(node, sheet)};
  if (const xml::Attribute* select = isElement ? nullptr : node.find("select")) {
    made.body = {textOf(asText(readExpression(node, select->text(), sheet), sheet, separatorOf(node)))};
  }
  const xml::Attribute& name = node.require("name");
  const xml::Attribute* space = node.find("namespace");
  const XPath written = readTemplate(node, name, sheet);
  static const llvm::Regex ownName("^([^{}:]+:)?[{]local-name[(][.]?[)][}]$");
  const bool hasFixedSpace = space == nullptr || space->value.find_first_of("{}") == std::string::npos;
  if (llvm::SmallVector<llvm::StringRef> parts; isElement && hasFixedSpace && ownName.match(name.value, &parts)) {
    made.spaceOfLocalName =
        space != nullptr ? space->value : node.resolve(parts[1].str() + "any", name.place, true).space;
  } else if (written.kind != XPath::Kind::Literal) {
    sheet.possibleErrors.push_back({"a computed name may be no name", name.place});
  } else if (space == nullptr) {
    made.name = node.resolve(xml::trimmed(written.text), name.place, isElement);
  } else if (const XPath uri = readTemplate(node, *space, sheet); uri.kind == XPath::Kind::Literal) {
    made.name = {uri.text, written.text.substr(written.text.find(':') + 1)};
  }
  addUnknownAttributes(node, made);
  return made;
}

xml::QName nameIn(const Node& node, const std::string& attribute) {
  const xml::Attribute* written = node.find(attribute);
  return written != nullptr ? node.resolve(xml::trimmed(written->value), written->place, false) : xml::QName();
}

/// Whether the `as` of XSLT 2.0 makes a variable something other than it is without.
bool isConverted(const Node& variable) {
  const std::string type = variable["as"];
  const bool isOfContent =
      variable.find("select") == nullptr && (!variable.children.empty() || !variable.text.isBlank());
  return !type.empty() && (isOfContent || type.find('(') == std::string::npos);
}

/// The instructions that differ only in their kind, and in the attribute that they need.
std::optional<Instruction> readRegular(const Node& node, Stylesheet& sheet) {
  static const std::map<std::string, std::pair<Kind, std::string>> kinds = {
      {"value-of", {Kind::Text, "select"}},
      {"copy", {Kind::Copy, ""}},
      {"copy-of", {Kind::CopyOf, "select"}},
      {"sequence", {Kind::CopyOf, "select"}},
      {"choose", {Kind::Choose, ""}},
      {"when", {Kind::When, "test"}},
      {"if", {Kind::When, "test"}},
      {"otherwise", {Kind::When, ""}},
      {"for-each", {Kind::ForEach, "select"}},
      {"variable", {Kind::Variable, "name"}},
      {"with-param", {Kind::Variable, "name"}},
      {"param", {Kind::Parameter, "name"}},
      {"call-template", {Kind::CallTemplate, "name"}},
      {"apply-templates", {Kind::ApplyTemplates, ""}}};
  const auto found = kinds.find(node.name.local);
  if (found == kinds.end() || (sheet.isVersion2 && node.name.local == "value-of" && node.find("select") == nullptr)) {
    return std::nullopt;
  }
  const auto& [kind, needed] = found->second;
  if (!needed.empty()) {
    node.require(needed);
  }
  Instruction read{
      kind, node.place, nameIn(node, kind == Kind::ApplyTemplates ? "mode" : "name"), {}, readBody(node, sheet)};
  if (kind == Kind::Variable || kind == Kind::Parameter) {
    read.name = {"", node["name"]};
  }
  if (const xml::Attribute* select = node.find(kind == Kind::When ? "test" : "select")) {
    read.select = readExpression(node, select->text(), sheet);
  }
  if (kind == Kind::Text && read.select) {
    read.select = asText(*read.select, sheet, separatorOf(node));
  }
  if (isConverted(node)) {
    read.kind = Kind::Variable;
    read.select = xml::callOf("#unread", {}, node.place);
    sheet.possibleErrors.push_back({"a value may not have the type that it is declared with", node.place});
  }
  read.isSorted = node.first("sort") != nullptr;
  addUnknownAttributes(node, read);
  return node.name.local == "if" ? Instruction{Kind::Choose, node.place, {}, {}, {read}} : read;
}

bool isExtensionElement(const Node& node) {
  for (const Node* holder = &node; holder != nullptr; holder = holder->parent) {
    for (const xml::Attribute& attribute : holder->attributes) {
      const auto isItsPrefix = [&](const std::string& prefix) {
        return holder->nameIn(prefix + ":x").space == node.name.space;
      };
      if (attribute.name.local == "extension-element-prefixes" &&
          llvm::any_of(xml::words(attribute.value), isItsPrefix)) {
        return true;
      }
    }
  }
  return false;
}

bool preservesSpace(const Node& node) {
  for (const Node* holder = &node; holder != nullptr; holder = holder->parent) {
    if (const xml::Attribute* space = holder->attributeCalled(holder->nameIn("xml:space"))) {
      return space->value == "preserve";
    }
  }
  return false;
}

/// Whether it makes attributes, or else children, other than by a call or a copy.
bool plainlyMakes(const Instruction& instruction, bool attributes) {
  if (instruction.kind == Kind::Choose || instruction.kind == Kind::When || instruction.kind == Kind::ForEach) {
    return llvm::any_of(instruction.body, [&](const Instruction& each) { return plainlyMakes(each, attributes); });
  }
  return attributes ? instruction.kind == Kind::Attribute
                    : instruction.kind == Kind::Element || instruction.kind == Kind::Text;
}

void noteLateAttribute(const std::vector<Instruction>& body, Stylesheet& sheet) {
  bool hasChild = false;
  for (const Instruction& each : body) {
    if (hasChild && plainlyMakes(each, true)) {
      sheet.possibleErrors.push_back({"not every engine takes an attribute after a child", each.place});
    }
    hasChild = hasChild || (each.kind != Kind::When && plainlyMakes(each, false));
  }
}

bool makesNothing(const Node& node) {
  static const std::set<std::string> names = {"sort",     "message",  "comment", "processing-instruction",
                                              "fallback", "namespace"};
  return node.name.space == xsltNamespace && names.contains(node.name.local);
}

} // namespace

XPath readExpression(const Node& holder, const xml::Text& text, Stylesheet& sheet) {
  try {
    XPath expr = xml::parseXPath(holder, text);
    noteWhatMayFail(expr, sheet);
    return expr;
  } catch (const Error& error) {
    if (!sheet.isVersion2 || error.diagnostic().code != code::syntax) {
      throw;
    }
    sheet.possibleErrors.push_back({"this expression is not read", holder.place});
    return xml::callOf("#unread", {}, holder.place);
  }
}

Instruction readInstruction(const Node& node, Stylesheet& sheet) {
  const std::string& name = node.name.local;
  if (node.name.space != xsltNamespace && !isExtensionElement(node)) {
    return readLiteralElement(node, sheet);
  }
  if (node.name.space == xsltNamespace) {
    if (std::optional<Instruction> regular = readRegular(node, sheet)) {
      return *regular;
    }
    if (name == "element" || name == "attribute") {
      return readNamedNode(node, sheet);
    }
    if (name == "text") {
      return textOf(literal(node.text.value, node.place));
    }
    if (name == "number" || name == "value-of") {
      return {Kind::UnknownText, node.place};
    }
    if (name == "apply-imports") {
      return {Kind::Unknown, node.place};
    }
  }
  static const std::set<std::string> loops = {"for-each-group", "analyze-string", "matching-substring",
                                              "non-matching-substring"};
  sheet.possibleErrors.push_back({"the instruction " + inQuotes(name) + " is not followed", node.place});
  return loops.contains(name) ? Instruction{Kind::UnknownLoop, node.place, {}, {}, readBody(node, sheet)}
                              : Instruction{Kind::Unknown, node.place};
}

std::vector<Instruction> readBody(const Node& holder, Stylesheet& sheet) {
  const std::vector<std::string> texts = xml::textsAroundChildren(holder);
  static const std::set<std::string> withoutText = {"choose", "call-template", "apply-templates"};
  const bool keepsSpace =
      preservesSpace(holder) && (holder.name.space != xsltNamespace || !withoutText.contains(holder.name.local));
  std::vector<Instruction> body;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    if (!(keepsSpace ? texts[index] : xml::trimmed(texts[index])).empty()) {
      body.push_back(textOf(literal(texts[index], holder.place)));
    }
    if (index == holder.children.size()) {
      break;
    }
    const Node& child = *holder.children[index];
    if (!makesNothing(child)) {
      body.push_back(readInstruction(child, sheet));
    } else if (child.name.local == "message" && child["terminate"] == "yes") {
      sheet.possibleErrors.push_back({"this message ends the stylesheet", child.place});
    }
  }
  noteLateAttribute(body, sheet);
  return body;
}

} // namespace lowerc::xslt
