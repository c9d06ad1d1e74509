// XSLT's patterns, which are matched from the node upwards.
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "frontends/common/xslt/transform.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xslt {

using namespace ir;
using xpath::NodePtr;

namespace {

Expr meetsPredicates(xpath::Host& host, const NodePtr& node, const xml::XPathStep& step,
                     const xpath::Context& context) {
  if (llvm::none_of(step.predicates, xpath::isPositional)) {
    return xpath::isNonEmpty(xpath::filtered(host, {{node}}, step, context));
  }
  const xpath::Sequence selected =
      xpath::filtered(host, xpath::followAxis(host, node->parent, step, context), step, context);
  const auto isIt = [&](const xpath::Member& each) { return xpath::some(each, xpath::isSame(host, each.node, node)); };
  return anyOf(mapToVector(xpath::expanded(host, selected), isIt));
}

/// That the first `count` steps lead to the node.
Expr matchesSteps(xpath::Host& host, const NodePtr& node, const xml::XPath& pattern, std::size_t count,
                  const xpath::Context& context) {
  if (count == 0) {
    return Expr::boolean(pattern.text != "/" || node->parent == nullptr);
  }
  const xml::XPathStep& step = pattern.steps[count - 1];
  if (step.axis == "descendant-or-self") {
    const auto isReached = [&](const NodePtr& each) { return matchesSteps(host, each, pattern, count - 1, context); };
    return anyOf(mapToVector(xpath::lineageOf(node), isReached));
  }
  if (node->parent == nullptr || node->is(xpath::Node::Kind::Attribute) != (step.axis == "attribute")) {
    return Expr::boolean(false);
  }
  Expr holds = xpath::passes(host, node, step);
  if (!holds.isFalse()) {
    holds = holds && matchesSteps(host, node->parent, pattern, count - 1, context);
  }
  return holds.isFalse() ? holds : holds && meetsPredicates(host, node, step, context);
}

} // namespace

Expr matches(xpath::Host& host, const NodePtr& node, const xml::XPath& pattern, const xpath::Context& context) {
  if (pattern.kind != xml::XPath::Kind::Path || !pattern.operands.empty() || node->is(xpath::Node::Kind::Unknown)) {
    return host.approximator(xml::Unknown{"whether this pattern matches is taken as unknown", pattern.place})();
  }
  return matchesSteps(host, node, pattern, pattern.steps.size(), context);
}

} // namespace lowerc::xslt
