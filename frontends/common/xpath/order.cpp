// The identity and the document order of nodes, from the names and positions on the way down to them.
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

using Lineage = llvm::ArrayRef<NodePtr>;

bool isAmongFirst(const Node& node, int count) {
  return node.among == nullptr && node.position.isConstant() && node.position.value().number() <= count;
}

/// For two items of one list.
Expr comparePositions(Op op, const Node& left, const Node& right) {
  if (left.among != nullptr && isAmongFirst(right, left.skipped)) {
    return Expr::boolean(false);
  }
  if (right.among != nullptr && isAmongFirst(left, right.skipped)) {
    return Expr::boolean(op == Op::Less);
  }
  return Expr::apply(op, {left.position, right.position});
}

bool isLost(Lineage lineage) {
  return llvm::any_of(lineage, [](const NodePtr& each) { return each->is(Node::Kind::Unknown); });
}

/// For two children of one element that are not of one list.
Expr listPrecedes(Host& host, const Node& left, const Node& right) {
  if (left.is(Node::Kind::Attribute) != right.is(Node::Kind::Attribute)) {
    return Expr::boolean(left.is(Node::Kind::Attribute));
  }
  if (left.is(Node::Kind::Element) && right.is(Node::Kind::Element)) {
    xml::Tree& parent = *left.parent->tree;
    const bool mayBeBefore = parent.mayPrecede(left.name, right.name);
    if (!mayBeBefore || !parent.mayPrecede(right.name, left.name)) {
      return Expr::boolean(mayBeBefore);
    }
  }
  return host.approximator("the order of " + inQuotes(left.name.local) + " and " + inQuotes(right.name.local) +
                           ", which the schema leaves open,")();
}

/// Both lineages start below one node.
Expr precedesBelow(Host& host, Lineage left, Lineage right) {
  if (left.empty() || right.empty()) {
    return Expr::boolean(!right.empty());
  }
  const Node& one = *left.front();
  const Node& other = *right.front();
  if (one.name != other.name) {
    return listPrecedes(host, one, other);
  }
  const Expr together = comparePositions(Op::Equal, one, other);
  const Expr within = together.isFalse() ? together : precedesBelow(host, left.drop_front(), right.drop_front());
  return comparePositions(Op::Less, one, other) || (together && within);
}

/// Equal for two nodes that may be the same, unless one is unknown.
std::string keyOf(const NodePtr& node) {
  std::string key;
  for (const NodePtr& each : lineageOf(node)) {
    key += each->name.str() + "/";
  }
  return key;
}

/// Whether two members differ in no more than their conditions, and the names of their variables.
bool areTwins(Host& host, const Member& left, const Member& right) {
  if (left.range.has_value() != right.range.has_value()) {
    return false;
  }
  if (!left.range || !right.range) {
    return isSame(host, left.node, right.node).isTrue();
  }
  if (!left.range->variable || !right.range->variable) {
    return false;
  }
  return isSame(host, left.node, movedTo(host, right.node, right.range->root, left.range->root)).isTrue();
}

void mergeInto(Host& host, Member& known, const Member& twin) {
  // A new variable cannot be captured by a quantifier in either condition.
  known = renewed(host, known);
  Expr condition = twin.condition;
  if (known.range && twin.range) {
    const Expr variable = known.range->variable.value_or(Expr());
    condition = condition.rewrite([&](const Expr& part) { return part == twin.range->variable ? variable : part; });
  }
  known.condition = manageable(host, known.condition || condition);
}

Member firstItemOf(const Member& member) {
  if (member.list == nullptr) {
    return member;
  }
  const Node& list = *member.node;
  return {childOf(list.parent, list.name, Expr::number(1), member.list->item(1)),
          member.condition && member.list->has(1), member.range};
}

} // namespace

Expr isSame(Host& host, const NodePtr& left, const NodePtr& right) {
  if (left == right) {
    return {};
  }
  const std::vector<NodePtr> toLeft = lineageOf(left);
  const std::vector<NodePtr> toRight = lineageOf(right);
  if (isLost(toLeft) || isLost(toRight)) {
    return host.approximator("whether two nodes that are not known are the same")();
  }
  if (toLeft.size() != toRight.size() || toLeft.size() == 1) {
    return Expr::boolean(toLeft.size() == toRight.size() && left->owner == right->owner);
  }
  Expr same;
  for (std::size_t depth = 2; depth < toLeft.size(); ++depth) {
    if (toLeft[depth]->name != toRight[depth]->name) {
      return Expr::boolean(false);
    }
    same = same && comparePositions(Op::Equal, *toLeft[depth], *toRight[depth]);
  }
  return same.isFalse() ? same : same && host.areSameRoots(*toLeft[1], *toRight[1]);
}

Expr precedes(Host& host, const NodePtr& left, const NodePtr& right) {
  const std::vector<NodePtr> toLeft = lineageOf(left);
  const std::vector<NodePtr> toRight = lineageOf(right);
  if (isLost(toLeft) || isLost(toRight)) {
    return host.approximator("the order of nodes that are not known")();
  }
  if (toLeft.size() == 1 || toRight.size() == 1) {
    return Expr::boolean(toRight.size() > 1);
  }
  const Expr together = host.areSameRoots(*toLeft[1], *toRight[1]);
  Expr within = together.isFalse() ? together
                                   : precedesBelow(host, Lineage(toLeft).drop_front(2), Lineage(toRight).drop_front(2));
  if (together.isTrue()) {
    return within;
  }
  if (within.isConstant()) {
    return host.rootPrecedes(*toLeft[1], *toRight[1], within.isTrue());
  }
  return host.rootPrecedes(*toLeft[1], *toRight[1], false) || (together && within);
}

Sequence distinct(Host& host, const Sequence& set) {
  std::map<std::string, int> uses;
  for (const Member& each : set) {
    ++uses[keyOf(each.node)];
  }
  Sequence merged;
  std::multimap<std::string, std::size_t> byKey;
  for (const Member& whole : set) {
    const std::string key = keyOf(whole.node);
    for (const Member& member : uses[key] == 1 ? Sequence{whole} : expanded(host, {whole})) {
      const auto candidates = llvm::make_range(byKey.equal_range(key));
      const auto twin =
          llvm::find_if(candidates, [&](const auto& entry) { return areTwins(host, merged[entry.second], member); });
      if (twin != candidates.end()) {
        mergeInto(host, merged[twin->second], member);
      } else if (!member.condition.isFalse()) {
        byKey.emplace(key, merged.size());
        merged.push_back(member);
      }
    }
  }
  Sequence found;
  for (std::size_t index = 0; index < merged.size(); ++index) {
    const Member& member = merged[index];
    Expr isNew;
    for (const auto& [key, earlier] : llvm::make_range(byKey.equal_range(keyOf(member.node)))) {
      if (earlier < index) {
        const Member other = renewed(host, merged[earlier]);
        isNew = isNew && !some(other, isSame(host, other.node, member.node));
      }
    }
    addIf(found, member, manageable(host, isNew));
  }
  return found;
}

Sequence candidatesForOnly(const Sequence& set) {
  return mapToVector(set, firstItemOf);
}

Sequence candidatesForFirst(Host& host, const Sequence& set) {
  Sequence candidates = candidatesForOnly(set);
  if (llvm::any_of(candidates, std::mem_fn(&Member::isQuantified))) {
    throw Error(code::unsupported, {},
                "one value is needed here, and this path goes through several messages; bind one with a quantifier, or "
                "take //Type[last()]");
  }
  if (candidates.size() <= 1 || llvm::any_of(candidates, [](const Member& each) { return each.node == nullptr; })) {
    return candidates;
  }
  Sequence sorted;
  for (const Member& member : manageable(host, candidates)) {
    const auto comesLater = [&](const Member& other) { return precedes(host, member.node, other.node).isTrue(); };
    sorted.insert(llvm::find_if_not(llvm::reverse(sorted), comesLater).base(), member);
  }
  // One that comes later in this order takes the lead where it does precede.
  candidates = sorted;
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    std::vector<Expr> overtaken;
    for (const Member& later : llvm::drop_begin(sorted, index + 1)) {
      overtaken.push_back(later.condition && precedes(host, later.node, sorted[index].node));
    }
    candidates[index].condition = sorted[index].condition && manageable(host, !anyOf(overtaken));
  }
  return candidates;
}

Sequence onlyFirstOf(Host& host, const Sequence& set) {
  // The approximate values of a range can pick its first member, which is then the only one.
  Sequence found;
  Expr hasEarlier = Expr::boolean(false);
  for (const Member& each : candidatesForFirst(host, set)) {
    addIf(found, {.node = each.node, .condition = each.condition, .atom = each.atom}, manageable(host, !hasEarlier));
    hasEarlier = hasEarlier || each.condition;
  }
  return found;
}

NodePtr onlyNode(const Sequence& set) {
  const Sequence candidates = candidatesForOnly(set);
  if (candidates.size() == 1) {
    return candidates.front().node;
  }
  const auto asCase = [](const Member& each) { return std::pair(each.condition, each.node->tree); };
  const auto hasOtherName = [&](const Member& each) { return each.node->name != candidates.front().node->name; };
  const bool agree = !candidates.empty() && llvm::none_of(candidates, hasOtherName);
  const xml::TreePtr content = xml::firstThatHolds(mapToVector(candidates, asCase));
  return rootElement(agree ? candidates.front().node->name : xml::names::otherElements, content, content.get());
}

} // namespace lowerc::xpath
