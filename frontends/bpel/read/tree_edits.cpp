#include "frontends/bpel/read/tree_edits.h"

#include "frontends/bpel/read/syntax.h"

#include <algorithm>

namespace lowerc::bpel {

using xml::Node;

Owned makeElement(const std::string& name, const ir::Place& place) {
  auto node = std::make_unique<Node>();
  node->name = {bpelNamespace, name};
  node->place = place;
  return node;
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
  const auto found = std::find_if(parent.children.begin(), parent.children.end(), [&](const Owned& each) {
    return each->name.space == space && each->name.local == name;
  });
  return found == parent.children.end() ? nullptr : found->get();
}

const xml::Attribute* attributeIn(const Node& node, const std::string& space, const std::string& name) {
  const auto found = std::find_if(node.attributes.begin(), node.attributes.end(), [&](const xml::Attribute& each) {
    return each.name.space == space && each.name.local == name;
  });
  return found == node.attributes.end() ? nullptr : &*found;
}

xml::Attribute* attributeOf(Node& node, const std::string& name, bool isForeign) {
  const auto found = std::find_if(node.attributes.begin(), node.attributes.end(), [&](const xml::Attribute& each) {
    return each.name.local == name && each.name.space.empty() != isForeign;
  });
  return found == node.attributes.end() ? nullptr : &*found;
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
