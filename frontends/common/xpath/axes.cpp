// The steps of XPath, without their predicates.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;
using xml::XPathStep;
using Kind = Node::Kind;

namespace {

bool selectsNamed(const XPathStep& step) {
  return step.test != "text" && step.test != "comment" && step.test != "processing-instruction";
}

bool hasChildren(const Node& node) {
  return node.is(Kind::Element) || node.is(Kind::Document);
}

/// The text of an element is one node, unless elements split it.
Sequence textNodes(Host& host, const NodePtr& holder) {
  if (holder->is(Kind::Document) && host.hasTypedNodes()) {
    return {};
  }
  const xml::TreePtr tree = holder->tree;
  Node first{Kind::Text, holder, {"", "text()"}};
  first.tree = xml::textTree([tree](xml::Use use) { return tree->text(use); });
  if (host.hasTypedNodes()) {
    const Atom value = host.valueOf(holder);
    return {
        {std::make_shared<const Node>(first), value.is(Atom::Type::String) ? toBoolean(host, value) : value.isKnown}};
  }
  const Expr hasText = !xml::isEmptyText(tree->text(xml::Use::Emptiness).value);
  const xml::ListPtr split = tree->mayHaveElements() ? tree->list(xml::names::splitText) : xml::noItems();
  Sequence found;
  if (split->most() == 0) {
    addIf(found, {std::make_shared<const Node>(first)}, hasText);
    return found;
  }
  const xml::Approximator approximate = host.approximator("text that stands between elements");
  const auto someText = [approximate] {
    const Expr any = approximate(Sort::string());
    return xml::textTree(xml::Lexical{ifThenElse(xml::isEmptyText(any), Expr::string(" "), any)});
  };
  const Expr isSplit = hasText && split->has(1);
  Node later = first;
  first.tree = xml::either(isSplit, someText(), first.tree);
  addIf(found, {std::make_shared<const Node>(first)}, hasText);
  later.among =
      xml::repeated(xml::unbounded, isSplit, [approximate] { return approximate(Sort::integer()); }, someText);
  if (later.among->most() > 0) {
    const NodePtr any = anyItem(host, {.node = std::make_shared<const Node>(later), .list = later.among}, 1);
    addIf(found, {any, {}, Range{any}}, isSplit);
  }
  return found;
}

Sequence childNodes(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  if (from->is(Kind::Unknown) || step.test == "comment" || step.test == "processing-instruction") {
    return {unknownNodesIn(from, host.approximator("what this step selects"))};
  }
  if (!hasChildren(*from)) {
    return {};
  }
  Sequence found = selectsNamed(step) ? host.children(from, step, false, context) : Sequence();
  if (step.axis != "attribute" && (step.test == "text" || step.test == "node")) {
    llvm::append_range(found, textNodes(host, from));
  }
  return found;
}

Sequence upwards(Host& host, const NodePtr& from, const XPathStep& step) {
  std::vector<NodePtr> lineage = lineageOf(from);
  if (step.axis == "self" || step.axis == "parent") {
    const std::size_t kept = std::min<std::size_t>(lineage.size(), step.axis == "self" ? 1 : 2);
    lineage.erase(lineage.begin(), lineage.end() - static_cast<std::ptrdiff_t>(kept));
  }
  if (!step.axis.ends_with("self")) {
    lineage.pop_back();
  }
  Sequence found;
  for (const NodePtr& each : lineage) {
    addIf(found, {each}, passes(host, each, step));
  }
  return found;
}

Sequence siblings(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  if (from->is(Kind::Document) || from->is(Kind::Attribute)) {
    return {};
  }
  Sequence found;
  for (const Member& each : expanded(host, childNodes(host, from->parent, step, context))) {
    const bool isLater = step.axis.starts_with("following");
    addIf(found, each, isLater ? precedes(host, from, each.node) : precedes(host, each.node, from));
  }
  return found;
}

Sequence descendants(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  Sequence found;
  if (step.axis == "descendant-or-self") {
    addIf(found, {from}, passes(host, from, step));
  }
  const auto select = [&](const Member& holder, const Context& inner) {
    return childNodes(host, holder.node, step, inner);
  };
  llvm::append_range(found, selectFromEach(host, holdersFor(host, from, step, context), context, select));
  return found;
}

/// The axes `following` and `preceding`: the siblings of the node and of its ancestors, with all that is within them.
Sequence outside(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  static const XPathStep later{"following-sibling", "*"};
  static const XPathStep earlier{"preceding-sibling", "*"};
  const XPathStep& sideways = step.axis == "following" ? later : earlier;
  Sequence found;
  if (from->is(Kind::Attribute) && step.axis == "following") {
    found = descendants(host, from->parent, step, context);
  }
  for (const NodePtr& ancestor : lineageOf(from)) {
    llvm::append_range(found, siblings(host, ancestor, step, context));
    const auto below = [&](const Member& each, const Context& inner) {
      return descendants(host, each.node, step, inner);
    };
    llvm::append_range(found, selectFromEach(host, siblings(host, ancestor, sideways, context), context, below));
  }
  return found;
}

/// What one node of a member gives, for all the nodes that the member stands for.
Member selectedFrom(Host& host, const Member& source, Member each, bool keepsRepeats) {
  if (!source.range) {
    each.condition = source.condition && each.condition;
    return each;
  }
  const Range& range = *source.range;
  const bool leavesRange =
      each.node != nullptr && liesInRange(source) && !llvm::is_contained(lineageOf(each.node), range.root);
  if (leavesRange && (range.variable || !keepsRepeats)) {
    // Different roots may lead to different nodes, and approximate values pick only one root.
    const bool isSameForAll = range.variable || llvm::is_contained(lineageOf(range.root), each.node);
    each.condition = some(source, isSameForAll ? each.condition : host.laterItems()());
    if (each.range) {
      each.range->restrict();
    }
    return each;
  }
  const bool isOneForEach = !each.range && (keepsRepeats || each.node == nullptr || each.node == source.node ||
                                            each.node->parent == source.node);
  each.range = range;
  each.range->most = isOneForEach ? range.most : nullptr;
  if (!isOneForEach || !each.condition.isTrue()) {
    each.range->restrict();
  }
  each.condition = source.condition && each.condition;
  return each;
}

/// Within content that is not known, every name that anything asks for can stand at every level.
bool holdsAnything(const Node& node) {
  return llvm::is_contained(node.tree->names(), xml::names::otherElements) &&
         node.tree->list(node.name)->most() == xml::unbounded;
}

/// Recursive types and wildcards nest without end.
bool isTooDeep(Host& host, const NodePtr& node) {
  constexpr std::size_t deepest = 16;
  constexpr int mostEvaluations = 4000;
  const std::vector<NodePtr> lineage = lineageOf(node);
  const auto hasItsName = [&](const NodePtr& each) { return each->name == node->name; };
  return node->name == xml::names::otherElements || lineage.size() > deepest ||
         llvm::count_if(lineage, hasItsName) > host.width() || ++host.evaluations > mostEvaluations ||
         (lineage.size() > 2 && holdsAnything(*node));
}

} // namespace

Expr passes(Host& host, const NodePtr& node, const XPathStep& step) {
  if (step.test == "node") {
    return {};
  }
  if (node->is(Kind::Unknown)) {
    return host.approximator("the name of a node that is not known")();
  }
  if (!selectsNamed(step) || !node->is(step.axis == "attribute" ? Kind::Attribute : Kind::Element)) {
    return Expr::boolean(step.test == "text" && node->is(Kind::Text));
  }
  return step.test == "*" ? Expr() : host.hasName(node, step);
}

Sequence selectFromEach(Host& host, const Sequence& from, const Context& context, const Selection& select,
                        bool keepsRepeats) {
  const Sequence sources = expanded(host, from);
  Sequence found;
  for (const Member& source : sources) {
    for (const Member& each : select({.node = source.node, .atom = source.atom}, context.within(source, sources))) {
      addIf(found, selectedFrom(host, source, each, keepsRepeats), {});
    }
  }
  return found;
}

Sequence holdersFor(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  Sequence found = {{from}};
  if (!hasChildren(*from)) {
    return found;
  }
  if (!host.hasTypedNodes() && from->is(Kind::Element) && isTooDeep(host, from)) {
    if (from->tree->mayHaveElements()) {
      found.push_back(
          unknownNodesIn(from, host.approximator("what lies this deep, or within a wildcard of the schema,")));
    }
    return found;
  }
  const auto deeper = [&](const Member& child, const Context& inner) {
    return holdersFor(host, child.node, step, inner);
  };
  llvm::append_range(found, selectFromEach(host, host.children(from, step, true, context), context, deeper));
  return found;
}

Sequence followAxis(Host& host, const NodePtr& from, const XPathStep& step, const Context& context) {
  if (step.leadsDownOnce()) {
    return childNodes(host, from, step, context);
  }
  if (step.axis == "self" ||
      (!from->is(Kind::Unknown) && (step.axis == "parent" || step.axis.starts_with("ancestor")))) {
    return upwards(host, from, step);
  }
  if (step.axis.starts_with("descendant")) {
    return descendants(host, from, step, context);
  }
  if (step.axis == "namespace" || from->is(Kind::Unknown)) {
    return {unknownNodesIn(lineageOf(from).front(), host.approximator("what the axis " + step.axis + " selects here"))};
  }
  return step.axis.ends_with("-sibling") ? siblings(host, from, step, context) : outside(host, from, step, context);
}

} // namespace lowerc::xpath
