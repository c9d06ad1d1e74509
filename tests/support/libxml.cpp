#include "tests/support/libxml.h"

#include "frontends/common/xml/document.h"
#include "ir/core/doubles.h"

#include <doctest/doctest.h>
#include <libxml/parser.h>
#include <libxml/xmlschemas.h>
#include <libxml/xpathInternals.h>
#include <libxslt/transform.h>
#include <libxslt/xsltutils.h>

#include <ostream>
#include <set>

namespace lowerc::test {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

const xmlChar* xmlChars(const char* text) {
  return reinterpret_cast<const xmlChar*>(text);
}

std::string borrowedText(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

std::string takenText(xmlChar* text) {
  const Owned<void> owner(text, xmlFree);
  return borrowedText(text);
}

xmlDoc* readWithLibxml(const std::string& text) {
  xmlDoc* document = xmlReadMemory(text.data(), static_cast<int>(text.size()), "test.xml", "UTF-8", XML_PARSE_NONET);
  REQUIRE_MESSAGE(document != nullptr, text);
  return document;
}

std::string prefixedName(const xmlNs* space, const xmlChar* local) {
  const std::string uri = space != nullptr ? borrowedText(space->href) : "";
  return (uri.empty() ? "" : uri == "urn:t" ? "t:" : "xsi:") + borrowedText(local);
}

void addPathsWithin(xmlNode* element, const std::string& path, std::set<std::string>& paths) {
  for (const xmlAttr* each = element->properties; each != nullptr; each = each->next) {
    paths.insert(path + "/@" + prefixedName(each->ns, each->name));
  }
  for (xmlNode* each = xmlFirstElementChild(element); each != nullptr; each = xmlNextElementSibling(each)) {
    const bool isOwn = each->ns != nullptr && borrowedText(each->ns->href) == "urn:t";
    addPathsWithin(each, *paths.insert(path + "/" + (isOwn ? prefixedName(each->ns, each->name) : "*")).first, paths);
  }
}

void trimNumbersIn(xmlNode* node) {
  const std::string word = xml::trimmed(borrowedText(node->content));
  if (node->type == XML_TEXT_NODE && (ir::isNumeral(word) || word == "NaN" || word.ends_with("INF"))) {
    xmlNodeSetContent(node, xmlChars(word.c_str()));
  }
  for (xmlAttr* each = node->type == XML_ELEMENT_NODE ? node->properties : nullptr; each != nullptr;
       each = each->next) {
    if (each->children != nullptr) {
      trimNumbersIn(each->children);
    }
  }
  for (xmlNode* each = node->children; each != nullptr; each = each->next) {
    trimNumbersIn(each);
  }
}

void noteLibxmlError(void* log, xmlError* error) {
  *static_cast<std::string*>(log) += error->message;
}

void noteLibxsltError(void* hasFailed, const char* /*format*/, ...) {
  *static_cast<bool*>(hasFailed) = true;
}

} // namespace

struct OracleDocument::Parsed {
  Owned<xmlDoc> document;

  Owned<xmlXPathObject> evaluate(const std::string& expression, int index) const {
    const Owned<xmlXPathContext> context(xmlXPathNewContext(document.get()), xmlXPathFreeContext);
    xmlXPathRegisterNs(context.get(), xmlChars("t"), xmlChars("urn:t"));
    xmlXPathRegisterNs(context.get(), xmlChars("xsi"), xmlChars("http://www.w3.org/2001/XMLSchema-instance"));
    for (const char* name : {"v", "in.body"}) {
      xmlXPathRegisterVariable(context.get(), xmlChars(name), xmlXPathNewNodeSet(xmlDocGetRootElement(document.get())));
    }
    xmlXPathRegisterVariable(context.get(), xmlChars("i"), xmlXPathNewFloat(index));
    Owned<xmlXPathObject> value(xmlXPathEval(xmlChars(expression.c_str()), context.get()), xmlXPathFreeObject);
    REQUIRE_MESSAGE(static_cast<bool>(value), expression);
    return value;
  }
};

OracleDocument::OracleDocument(const std::string& text)
    : parsed_(std::make_shared<Parsed>(Parsed{{readWithLibxml(text), xmlFreeDoc}})) {}

bool OracleDocument::truthOf(const std::string& expression) const {
  return xmlXPathCastToBoolean(parsed_->evaluate(expression, index).get()) != 0;
}

double OracleDocument::numberOf(const std::string& expression) const {
  return xmlXPathCastToNumber(parsed_->evaluate(expression, index).get());
}

std::string OracleDocument::stringOf(const std::string& expression) const {
  return takenText(xmlXPathCastToString(parsed_->evaluate(expression, index).get()));
}

std::vector<std::string> OracleDocument::paths() const {
  std::set<std::string> found;
  addPathsWithin(xmlDocGetRootElement(parsed_->document.get()), "", found);
  return {found.begin(), found.end()};
}

bool OracleDocument::copy(const std::string& from, const std::string& to) {
  if (!truthOf("count(" + from + ") = 1 and count(" + to + ") = 1")) {
    return false;
  }
  const auto selected = [&](const std::string& path) { return parsed_->evaluate(path, index)->nodesetval->nodeTab[0]; };
  xmlNode* source = selected(from);
  xmlNode* target = selected(to);
  xmlNode* replacement = xmlDocCopyNode(source->type == XML_ELEMENT_NODE ? source : target, target->doc, 1);
  if (source->type == XML_ELEMENT_NODE) {
    xmlNodeSetName(replacement, target->name);
  } else {
    xmlNodeSetContent(replacement, xmlChars(stringOf(from).c_str()));
  }
  xmlFreeNode(xmlReplaceNode(target, replacement));
  return true;
}

std::optional<std::string> OracleDocument::transformed(const std::string& stylesheet,
                                                       const std::map<std::string, std::string>& parameters) const {
  bool hasFailed = false;
  xsltSetGenericErrorFunc(&hasFailed, noteLibxsltError);
  const Owned<xsltStylesheet> sheet(xsltParseStylesheetDoc(readWithLibxml(stylesheet)), xsltFreeStylesheet);
  std::vector<const char*> arguments;
  for (const auto& [name, value] : parameters) {
    arguments.insert(arguments.end(), {name.c_str(), value.c_str()});
  }
  arguments.push_back(nullptr);
  const Owned<xmlDoc> result(
      sheet ? xsltApplyStylesheet(sheet.get(), parsed_->document.get(), arguments.data()) : nullptr, xmlFreeDoc);
  xsltSetGenericErrorFunc(nullptr, nullptr);
  REQUIRE_MESSAGE(static_cast<bool>(sheet), stylesheet);
  if (hasFailed || !result) {
    return std::nullopt;
  }
  xmlChar* text = nullptr;
  int size = 0;
  xmlDocDumpMemoryEnc(result.get(), &text, &size, "UTF-8");
  return takenText(text);
}

std::string OracleDocument::breachOf(const std::string& schema) const {
  std::string log;
  const Owned<xmlSchemaParserCtxt> parser(xmlSchemaNewMemParserCtxt(schema.data(), static_cast<int>(schema.size())),
                                          xmlSchemaFreeParserCtxt);
  xmlSchemaSetParserStructuredErrors(parser.get(), noteLibxmlError, &log);
  const Owned<xmlSchema> compiled(xmlSchemaParse(parser.get()), xmlSchemaFree);
  REQUIRE_MESSAGE(static_cast<bool>(compiled), log);
  const Owned<xmlSchemaValidCtxt> validator(xmlSchemaNewValidCtxt(compiled.get()), xmlSchemaFreeValidCtxt);
  xmlSchemaSetValidStructuredErrors(validator.get(), noteLibxmlError, &log);
  if (xmlSchemaValidateDoc(validator.get(), parsed_->document.get()) == 0) {
    return "";
  }
  // libxml2 takes no white space around some numbers, although their types collapse it.
  const Owned<xmlDoc> trimmed(xmlCopyDoc(parsed_->document.get(), 1), xmlFreeDoc);
  trimNumbersIn(xmlDocGetRootElement(trimmed.get()));
  return xmlSchemaValidateDoc(validator.get(), trimmed.get()) == 0 ? "" : "not valid: " + log;
}

} // namespace lowerc::test
