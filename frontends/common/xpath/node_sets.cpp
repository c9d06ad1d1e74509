#include "frontends/common/xpath/node_sets.h"

#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

using xml::shortList;

/// `own` is how many items get a member of their own.
void addItems(Host& host, const Member& whole, int own, Sequence& found) {
  xml::List& list = *whole.list;
  Member item = whole;
  item.list = nullptr;
  for (int position = 1; position <= own; ++position) {
    const Expr isThere = list.has(position);
    if (!isThere.isFalse()) {
      item.node = childOf(whole.node->parent, whole.node->name, Expr::number(position), list.item(position));
      addIf(found, item, isThere);
    }
  }
  if (own == list.most()) {
    return;
  }
  item.node = anyItem(host, whole, own);
  item.condition = whole.condition && list.has(own + 1);
  if (item.range) {
    item.range = {item.range->root};
  } else {
    const auto most = [rest = whole.list, own] { return xml::sumOf({rest->count(), Expr::number(-own)}); };
    item.range = {item.node, std::nullopt, most, true};
  }
  addIf(found, item, {});
}

/// Several such members can share a root, which one approximate value cannot make a witness for each; so they are
/// counted together.
Expr approximateSize(Host& host, const Sequence& members) {
  const Member& first = members.front();
  const bool isOneRange = members.size() == 1 && first.list == nullptr && first.range;
  const Expr count = approximateCount(host, isOneRange ? *first.range : Range());
  return ifThenElse(isNonEmpty(members), count, Expr::number(0));
}

/// `reached[n]` says that there are at least n nodes so far, and `hasOwn(n)` the same of those that are added.
void addToCounts(std::vector<Expr>& reached, const std::function<Expr(int)>& hasOwn) {
  for (int total = static_cast<int>(reached.size()) - 1; total > 0; --total) {
    for (int own = 1; own <= total; ++own) {
      const Expr& before = reached[total - own];
      reached[total] = reached[total] || (before.isFalse() ? before : before && hasOwn(own));
    }
  }
}

} // namespace

Sequence itemsOf(const NodePtr& parent, const xml::QName& name) {
  xml::ListPtr list = parent->tree->list(name);
  if (list->most() == 0) {
    return {};
  }
  return {{.node = childOf(parent, name, Expr::number(1), nullptr), .list = std::move(list)}};
}

void addIf(Sequence& set, Member member, const Expr& condition) {
  member.condition = member.condition && condition;
  if (member.range && !condition.isTrue()) {
    member.range->restrict();
  }
  if (!member.condition.isFalse()) {
    set.push_back(std::move(member));
  }
}

Sequence atomIf(const Atom& atom, const Expr& condition) {
  return condition.isFalse() ? Sequence() : Sequence{{.condition = condition, .atom = atom}};
}

Expr manageable(Host& host, const Expr& condition) {
  int partsLeft = 3000;
  if (host.hasTypedNodes() || !condition.contains([&](const Expr& /*part*/) { return --partsLeft < 0; })) {
    return condition;
  }
  return host.approximator("what a path of this complexity selects")();
}

Sequence manageable(Host& host, const Sequence& nodes) {
  constexpr std::size_t mostMembers = 200;
  if (host.hasTypedNodes() || nodes.size() <= mostMembers) {
    return nodes;
  }
  Sequence unknown;
  for (const Member& each : nodes) {
    const NodePtr document = lineageOf(each.node).front();
    if (llvm::none_of(unknown, [&](const Member& known) { return known.node->parent->owner == document->owner; })) {
      unknown.push_back(unknownNodesIn(document, host.approximator("what a path of this complexity selects")));
    }
  }
  return unknown;
}

Sequence expanded(Host& host, const Sequence& set) {
  // Lists within lists would multiply. So beyond a few of them, and within a range, each is a range as a whole.
  const std::int64_t width = host.width();
  std::int64_t listsLeft = width * width + 1;
  Sequence found;
  for (const Member& member : set) {
    if (member.list == nullptr) {
      found.push_back(member);
      continue;
    }
    const int most = member.list->most();
    int own = most <= shortList ? most : std::min(most, host.width());
    const bool isApproximate = member.range && !member.range->variable;
    const bool isFirstOfItsName =
        llvm::all_of(lineageOf(member.node), [](const NodePtr& each) { return each->position == Expr::number(1); });
    if (most > 1 && (isApproximate || (!isFirstOfItsName && --listsLeft < 0))) {
      own = 0;
    }
    addItems(host, member, own, found);
  }
  return found;
}

NodePtr anyItem(Host& host, const Member& list, int skipped) {
  Node item = *list.node;
  item.among = list.list;
  item.skipped = skipped;
  item.position = host.laterItems().between(Expr::number(skipped + 1), Expr::number(xml::mostItems));
  item.tree = list.list->anyAfter(skipped);
  return std::make_shared<const Node>(std::move(item));
}

Member unknownNodesIn(const NodePtr& parent, const xml::Approximator& approximate) {
  const NodePtr node =
      std::make_shared<const Node>(Node{.kind = Node::Kind::Unknown,
                                        .parent = parent,
                                        .name = xml::names::otherElements,
                                        .position = approximate(Sort::integer()),
                                        .tree = xml::unknownTree(approximate),
                                        .among = xml::unknownList(xml::names::otherElements, approximate)});
  return {node, approximate(), Range{node}};
}

NodePtr movedTo(Host& host, const NodePtr& node, const NodePtr& oldRoot, const NodePtr& root) {
  if (node == oldRoot) {
    return root;
  }
  Node moved = *node;
  moved.parent = movedTo(host, node->parent, oldRoot, root);
  if (node->is(Node::Kind::Text)) {
    moved.tree = xml::textTree([holder = moved.parent->tree](xml::Use use) { return holder->text(use); });
  } else if (node->is(Node::Kind::Unknown)) {
    moved.tree = node->among->anyAfter(0);
  } else if (const xml::ListPtr list = moved.parent->tree->list(node->name); node->among != nullptr) {
    return anyItem(host, {.node = std::make_shared<const Node>(moved), .list = list}, node->skipped);
  } else if (node->tree != nullptr) {
    moved.tree = xml::itemAt(*list, node->position, host.width());
  }
  return std::make_shared<const Node>(std::move(moved));
}

bool liesInRange(const Member& member) {
  return member.range && llvm::is_contained(lineageOf(member.node), member.range->root);
}

Member renewed(Host& host, const Member& member) {
  if (!member.range || !liesInRange(member)) {
    return member;
  }
  const Range& old = *member.range;
  Range range = old;
  Member other = member;
  if (old.variable) {
    range = host.renamed(old);
    const Expr variable = range.variable.value_or(Expr());
    other.condition =
        member.condition.rewrite([&](const Expr& part) { return part == old.variable ? variable : part; });
  } else {
    range.root = anyItem(host, {.node = old.root, .list = old.root->among}, old.root->skipped);
  }
  other.node = movedTo(host, member.node, old.root, range.root);
  if (member.list != nullptr) {
    other.list = other.node->parent->tree->list(other.node->name);
  }
  other.range = range;
  return other;
}

Expr forEvery(const std::string& variable, Id owner, const Expr& body) {
  const auto quantified = [&](const Expr& conjunct) { return Expr::quantifier(Op::Forall, variable, owner, conjunct); };
  return allOf(mapToVector(body.conjuncts(), quantified));
}

Expr forSome(const std::string& variable, Id owner, const Expr& body) {
  return body.isFalse() ? body : Expr::quantifier(Op::Exists, variable, owner, body);
}

Expr some(const Member& member, const Expr& body) {
  Expr holds = member.condition && body;
  if (!member.range || !member.range->variable) {
    return holds;
  }
  const Expr& variable = *member.range->variable;
  return forSome(variable.name(), variable.sort().id, holds);
}

Expr every(const Member& member, const Expr& body) {
  if (!member.range || !member.range->variable) {
    return !member.condition || body;
  }
  const Expr& variable = *member.range->variable;
  const auto implied = [&](const Expr& conjunct) { return !member.condition || conjunct; };
  return forEvery(variable.name(), variable.sort().id, allOf(mapToVector(body.conjuncts(), implied)));
}

Expr isNonEmpty(const Sequence& set) {
  const auto isThere = [](const Member& each) { return some(each, each.list != nullptr ? each.list->has(1) : Expr()); };
  return anyOf(mapToVector(set, isThere));
}

Expr hasAtLeast(Host& host, const Sequence& set, int count) {
  if (count <= 1) {
    return count == 1 ? isNonEmpty(set) : Expr();
  }
  if (set.size() == 1 && !set.front().range) {
    const Member& only = set.front();
    const bool mayHave = only.list != nullptr && only.list->most() >= count;
    return mayHave ? only.condition && only.list->has(count) : Expr::boolean(false);
  }
  if (llvm::any_of(set, std::mem_fn(&Member::isQuantified))) {
    return xml::isAtLeast(sizeOf(host, set), count);
  }
  // Counting in truth values keeps numbers out of the model.
  std::vector<Expr> reached(count + 1, Expr::boolean(false));
  reached.front() = Expr();
  Sequence uncounted;
  for (const Member& member : set) {
    if (!member.range) {
      addToCounts(reached, [&](int own) { return hasAtLeast(host, {member}, own); });
    } else if (member.range->isCounted() && member.list == nullptr) {
      addToCounts(reached,
                  [&](int own) { return own == 1 ? member.condition : xml::isAtLeast(sizeOf(host, {member}), own); });
    } else {
      uncounted.push_back(member);
    }
  }
  if (!uncounted.empty()) {
    const Expr size = approximateSize(host, uncounted);
    addToCounts(reached, [&](int own) { return own == 1 ? isNonEmpty(uncounted) : xml::isAtLeast(size, own); });
  }
  return reached.back();
}

Expr approximateCount(Host& host, const Range& range) {
  const Expr most = range.most ? range.most() : Expr::number(xml::mostItems);
  return host.laterItems().between(Expr::number(1), most);
}

Expr sizeOf(Host& host, const Sequence& set) {
  std::vector<Expr> terms;
  Sequence uncounted;
  for (const Member& member : set) {
    const bool isShort = member.list != nullptr && member.list->most() <= (member.range ? shortList : 1);
    const bool isQuantified = member.isQuantified();
    if (member.list != nullptr && (isShort || isQuantified)) {
      for (const Member& item : expanded(host, {member})) {
        if (item.range && !isQuantified && !item.range->isCounted()) {
          uncounted.push_back(item);
        } else {
          terms.push_back(sizeOf(host, {item}));
        }
      }
    } else if (!member.range) {
      terms.push_back(member.list != nullptr ? ifThenElse(member.condition, member.list->count(), Expr::number(0))
                                             : oneIf(member.condition));
    } else if (const std::optional<Expr>& variable = member.range->variable) {
      terms.push_back(Expr::quantifier(Op::Count, variable->name(), variable->sort().id, member.condition));
    } else if (member.range->isCounted() && member.list == nullptr) {
      terms.push_back(ifThenElse(member.condition, member.range->most(), Expr::number(0)));
    } else {
      uncounted.push_back(member);
    }
  }
  if (!uncounted.empty()) {
    terms.push_back(approximateSize(host, uncounted));
  }
  return xml::sumOf(terms);
}

} // namespace lowerc::xpath
