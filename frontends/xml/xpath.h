#pragma once

#include "frontends/xml/document.h"
#include "ir/number.h"

#include <string>
#include <vector>

namespace lowerc::xml {

struct XPath;

struct XPathStep {
  /// `child`, `attribute`, `self`, and so on.
  std::string axis;
  /// `name`, `*`, or a node type such as `text` or `node`.
  std::string test;
  QName name;
  std::vector<XPath> predicates;
};

/// The syntax tree of an XPath 1.0 expression.
struct XPath {
  enum class Kind {
    Literal,
    Number,
    Variable,
    Call,
    Operator, ///< `text` is the operator; `and`, `or` and `|` take any number of operands, and `-` may take one.
    Path,     ///< `steps` from the operand; without one, from the root if `text` is "/" and else from the context.
  };

  Kind kind = Kind::Literal;
  ir::Place place;
  /// The literal, variable name or operator.
  std::string text;
  ir::Number number;
  QName function;
  std::vector<XPath> operands;
  std::vector<XPathStep> steps;
};

/// Parses the text of `holder`, whose namespaces apply. Throws a located `ir::Error`.
XPath parseXPath(const Node& holder);

/// Calls `see` on the expression and on everything in it, predicates included.
template <class See>
void forEachPart(const XPath& expr, const See& see) {
  see(expr);
  for (const XPath& operand : expr.operands) {
    forEachPart(operand, see);
  }
  for (const XPathStep& step : expr.steps) {
    for (const XPath& predicate : step.predicates) {
      forEachPart(predicate, see);
    }
  }
}

} // namespace lowerc::xml
