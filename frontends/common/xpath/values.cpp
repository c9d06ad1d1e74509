#include "frontends/common/xpath/values.h"

#include "ir/core/ranges.h"

#include <algorithm>

namespace lowerc::xpath {

using namespace ir;

const xml::SimpleType& builtInCalled(const std::string& name) {
  static thread_local std::map<std::string, xml::SimpleType> types;
  return getOrCreate(types, name, [&] { return xml::builtInType(name).value_or(xml::SimpleType()); });
}

NodePtr rootElement(const xml::QName& name, xml::TreePtr tree, const void* owner) {
  const auto never = [](const xml::QName& /*other*/) { return false; };
  const xml::TreePtr content = xml::edited(xml::emptyTree(), {name, xml::oneItem(tree), never, never});
  return childOf(documentOf(content, owner), name, Expr::number(1), std::move(tree));
}

NodePtr documentOf(xml::TreePtr content, const void* owner) {
  return std::make_shared<const Node>(Node{.kind = Node::Kind::Document, .tree = std::move(content), .owner = owner});
}

NodePtr childOf(NodePtr parent, const xml::QName& name, const Expr& position, xml::TreePtr tree) {
  const Node::Kind kind = xml::isAttribute(name) ? Node::Kind::Attribute : Node::Kind::Element;
  return std::make_shared<const Node>(Node{kind, std::move(parent), name, position, std::move(tree)});
}

std::vector<NodePtr> lineageOf(const NodePtr& node) {
  std::vector<NodePtr> lineage;
  for (NodePtr each = node; each != nullptr; each = each->parent) {
    lineage.push_back(each);
  }
  std::reverse(lineage.begin(), lineage.end());
  return lineage;
}

} // namespace lowerc::xpath
