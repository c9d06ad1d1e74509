// An XSLT stylesheet with its includes and imports, and with its expressions parsed.
#pragma once

#include "frontends/common/trees/tree.h"
#include "frontends/common/xpath/syntax.h"

#include <deque>

namespace lowerc::xslt {

inline constexpr const char* xsltNamespace = "http://www.w3.org/1999/XSL/Transform";

struct Instruction {
  enum class Kind {
    Text,      ///< `select` as a string: literal text, `xsl:text` or `xsl:value-of`.
    Element,   ///< A literal result element, or `xsl:element`.
    Attribute, ///< Its text is what the body makes.
    Copy,
    CopyOf,
    Choose, ///< The body has a `When` for each case. `xsl:if` has one.
    When,   ///< Without `select`, it is `xsl:otherwise`.
    ForEach,
    Variable,       ///< Its value is `select`, or else what the body makes.
    Parameter,      ///< The same, unless the caller gives a value.
    CallTemplate,   ///< The body has a `Variable` for each parameter.
    ApplyTemplates, ///< The same. `name` is the mode.
    UnknownText,
    UnknownLoop, ///< It runs its body any number of times, on anything.
    Unknown,     ///< It can make anything.
  };

  Kind kind = Kind::Unknown;
  ir::Place place;
  /// Empty for an element or attribute whose name is computed.
  xml::QName name;
  std::optional<xml::XPath> select;
  std::vector<Instruction> body;
  bool isSorted = false;
  /// Set for an element that takes the local name of the current node, in this namespace.
  std::optional<std::string> spaceOfLocalName;
};

struct Template {
  xml::QName name;
  std::vector<Instruction> body;
};

/// One alternative of a template's pattern.
struct Rule {
  xml::XPath pattern;
  xml::QName mode;
  const Template* action = nullptr;
  /// Its import precedence and its priority.
  std::pair<int, double> rank;
};

struct Stylesheet {
  std::deque<Template> templates;
  std::map<xml::QName, const Template*> named;
  /// The first that matches applies.
  std::vector<Rule> rules;
  /// Top-level variables and parameters.
  std::map<std::string, Instruction> globals;
  /// What `document()` gives for the locations that are written out.
  std::map<std::string, std::unique_ptr<xml::Node>> documents;
  bool isVersion2 = false;
  bool makesText = false;
  bool indents = false;
  bool stripsSpace = false;
  /// Why no engine can compile it; empty if one can.
  std::string error;
  /// Why it may fail all the same.
  std::vector<xml::Unknown> possibleErrors;
  /// Why nothing is known of its result, if so.
  std::optional<xml::Unknown> obstacle;
};

/// A mistake in the file is the stylesheet's `error`. Throws only at a limit.
std::shared_ptr<const Stylesheet> readStylesheet(const std::string& path);

/// The parts of that. All three throw an `ir::Error` for what no engine compiles, and note in `sheet` what may fail.
std::vector<Instruction> readBody(const xml::Node& holder, Stylesheet& sheet);
Instruction readInstruction(const xml::Node& node, Stylesheet& sheet);
xml::XPath readExpression(const xml::Node& holder, const xml::Text& text, Stylesheet& sheet);

} // namespace lowerc::xslt
