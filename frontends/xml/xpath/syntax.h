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
    Operator, ///< `text` is the operator; `and`, `or` and `|` take any number of operands, `if` three, and `-` one or
              ///< two.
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

/// The namespaces of `holder` apply. Throws a located `ir::Error`, which is `malformed-xml` for a step whose prefix is
/// not declared.
XPath parseXPath(const Node& holder, const Text& text);

/// Calls `see` on the expression and on everything in it, predicates included.
template <class Tree, class See>
void forEachPart(Tree& expr, const See& see) {
  see(expr);
  for (Tree& operand : expr.operands) {
    forEachPart(operand, see);
  }
  for (auto& step : expr.steps) {
    for (Tree& predicate : step.predicates) {
      forEachPart(predicate, see);
    }
  }
}

} // namespace lowerc::xml
