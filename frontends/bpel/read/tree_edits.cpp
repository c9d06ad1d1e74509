#include "frontends/bpel/read/tree_edits.h"

#include "frontends/bpel/read/syntax.h"
#include "ir/core/ranges.h"

namespace lowerc::bpel {

using xml::Node;

Owned makeElement(const std::string& name, const ir::Place& place) {
  return std::make_unique<Node>(Node{{bpelNamespace, name}, place});
}

Owned copyOf(const Node& node) {
  auto copy = std::make_unique<Node>(
      Node{node.name, node.place, nullptr, node.attributes, {}, node.text, node.prefixes, node.isImplied});
  for (const Owned& child : node.children) {
    adopt(*copy, copyOf(*child));
  }
  return copy;
}

Node& adopt(Node& parent, Owned child) {
  child->parent = &parent;
  return *parent.children.emplace_back(std::move(child));
}

void moveChildren(Node& from, Node& to, const std::function<bool(const Node&)>& test) {
  for (Owned& child : from.children) {
    if (test(*child)) {
      adopt(to, std::move(child));
    }
  }
  std::erase(from.children, nullptr);
}

Node& wrap(Owned& child, const std::string& name) {
  Owned wrapper = makeElement(name, child->place);
  wrapper->parent = child->parent;
  adopt(*wrapper, std::move(child));
  child = std::move(wrapper);
  return *child;
}

bool is(const Node& node, const std::string& name) {
  return node.name.space == bpelNamespace && node.name.local == name;
}

bool isOracle(const Node& node, const std::string& name) {
  return node.name.space == oracleNamespace && node.name.local == name;
}

const Node* childIn(const Node& parent, const std::string& space, const std::string& name) {
  const std::vector<const Node*> found = parent.childrenCalled({space, name});
  return found.empty() ? nullptr : found.front();
}

xml::Attribute* attributeOf(Node& node, const std::string& name, bool isForeign) {
  return ir::findOrNull(node.attributes, [&](const xml::Attribute& each) {
    return each.name.local == name && each.name.space.empty() != isForeign;
  });
}

std::optional<xml::Attribute> takeAttribute(Node& node, const std::string& name, bool isForeign) {
  const xml::Attribute* found = attributeOf(node, name, isForeign);
  if (found == nullptr) {
    return std::nullopt;
  }
  xml::Attribute taken = *found;
  node.attributes.erase(node.attributes.begin() + (found - node.attributes.data()));
  return taken;
}

} // namespace lowerc::bpel
