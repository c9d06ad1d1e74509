#pragma once

#include "frontends/common/xml/document.h"
#include "ir/core/number.h"

#include <string>
#include <vector>

namespace lowerc::xml {

struct XPath;

struct XPathStep {
  /// `child`, `attribute`, `self`, and so on.
  std::string axis;
  /// `name`, `*`, `namespace` for `p:*`, `local` for `*:n`, or a node type such as `text` or `node`.
  std::string test;
  QName name;
  std::vector<XPath> predicates;

  bool leadsDownOnce() const { return axis == "child" || axis == "attribute"; }
};

/// The syntax tree of an expression of XPath 1.0 or 2.0.
struct XPath {
  enum class Kind {
    Literal,
    Number,
    Variable,
    Call,
    /// `text` is the operator. `and`, `or`, `|` and `,` take any number of operands, `if` three, and `-` one or two.
    /// `for`, `some` and `every` bind `function.local` to each item of the first, and `/` makes each the context of the
    /// second. `castable` asks about the type `function`, and `castable?` also admits the empty sequence.
    Operator,
    /// `steps` from the operand, or else from the context node; but from the root above that if `text` is "/".
    Path,
    /// A variable that the expression itself binds.
    Local,
  };

  Kind kind = Kind::Literal;
  ir::Place place;
  /// The literal, numeral, variable name or operator.
  std::string text;
  ir::Number number;
  QName function;
  std::vector<XPath> operands;
  std::vector<XPathStep> steps;

  bool isCallOf(const std::string& name) const { return kind == Kind::Call && text == name; }
};

/// A call of one of XPath's own functions.
XPath callOf(const std::string& name, std::vector<XPath> operands, const ir::Place& place);

/// The namespaces of `holder` apply. Throws a located `ir::Error`, which is `malformed-xml` for a step whose prefix is
/// not declared.
XPath parseXPath(const Node& holder, const Text& text);

/// Whether it has syntax or a constructor function that only XPath 2.0 has.
bool needsXPath2(const XPath& expr);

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
