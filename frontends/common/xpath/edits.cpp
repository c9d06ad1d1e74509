#include "frontends/common/xpath/edits.h"

#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;
using xml::ListPtr;
using xml::QName;
using xml::TreePtr;

namespace {

ListPtr listOfMember(Host& host, const Member& member) {
  if (!member.range) {
    return xml::onlyIf(member.condition, member.list != nullptr ? member.list : xml::oneItem(member.node->tree));
  }
  const auto count = [&host, member] { return sizeOf(host, {member}); };
  const auto any = [&host, member] {
    const Member other = renewed(host, member);
    if (!liesInRange(other)) {
      return xml::unknownTree(host.laterItems());
    }
    return other.list != nullptr ? other.list->anyAfter(0) : other.node->tree;
  };
  return xml::repeated(xml::unbounded, isNonEmpty({member}), count, any);
}

/// The nodes by name, in the order in which the names come.
std::vector<std::pair<QName, ListPtr>> listsOf(Host& host, const Sequence& nodes) {
  std::vector<std::pair<QName, ListPtr>> lists;
  for (const Member& member : nodes) {
    const auto known = llvm::find_if(lists, [&](const auto& each) { return each.first == member.node->name; });
    const ListPtr own = listOfMember(host, member);
    if (known == lists.end()) {
      lists.emplace_back(member.node->name, own);
      continue;
    }
    const auto comesLater = [&](const Member& other) {
      return &other < &member && other.node->name == member.node->name &&
             (other.list != nullptr || member.list != nullptr || other.range ||
              !precedes(host, other.node, member.node).isTrue());
    };
    const ListPtr both = xml::concatenated({known->second, own}, host.laterItems());
    known->second = llvm::any_of(nodes, comesLater) ? xml::shuffled(both) : both;
  }
  return lists;
}

/// `old` with `inserted` after its first `count` items.
ListPtr spliced(Host& host, const ListPtr& old, const Expr& count, const ListPtr& inserted, const Expr& dropped) {
  const ListPtr rest = xml::withoutFirst(old, xml::sumOf({count, dropped}), host.width());
  return xml::concatenated({xml::onlyFirst(old, count), inserted, rest}, host.laterItems());
}

/// Next to an element of another name, which is the `anchor`.
ListPtr insertedBeside(Host& host, xml::Tree& base, const QName& anchor, const QName& name, const ListPtr& inserted) {
  const ListPtr old = base.list(name);
  if (old->most() == 0 || !base.mayPrecede(anchor, name)) {
    return xml::concatenated({old, inserted}, host.laterItems());
  }
  const ListPtr both = xml::concatenated({inserted, old}, host.laterItems());
  return base.mayPrecede(name, anchor) ? xml::shuffled(both) : both;
}

/// `staysBefore` and `staysAfter` say whether an element of the anchor's name can stand on that side of the new ones.
xml::Edit editBeside(const TreePtr& base, const QName& anchor, bool staysBefore, bool staysAfter, const QName& name,
                     const ListPtr& list) {
  const auto mayBeBefore = [=](const QName& other) {
    return other == anchor ? staysAfter : base->mayPrecede(anchor, other);
  };
  const auto mayBeAfter = [=](const QName& other) {
    return other == anchor ? staysBefore : base->mayPrecede(other, anchor);
  };
  return {name, list, mayBeBefore, mayBeAfter};
}

xml::Edit insertionAt(Host& host, const TreePtr& base, Where where, const Member& anchor, const QName& name,
                      const ListPtr& inserted) {
  const ListPtr old = base->list(name);
  if (where == Where::First || where == Where::Last) {
    const bool isFirst = where == Where::First;
    return {name, xml::concatenated({isFirst ? inserted : old, isFirst ? old : inserted}, host.laterItems()),
            [isFirst](const QName& /*other*/) { return isFirst; },
            [isFirst](const QName& /*other*/) { return !isFirst; }};
  }
  const bool isBefore = where == Where::Before;
  const bool isAtEnd = anchor.list != nullptr || base->list(anchor.node->name)->most() <= 1;
  ListPtr list;
  if (anchor.node->name != name) {
    list = insertedBeside(host, *base, anchor.node->name, name, inserted);
  } else if (isAtEnd) {
    list = xml::concatenated({isBefore ? inserted : old, isBefore ? old : inserted}, host.laterItems());
  } else {
    list = spliced(host, old, xml::sumOf({anchor.node->position, Expr::number(isBefore ? -1 : 0)}), inserted,
                   Expr::number(0));
  }
  return editBeside(base, anchor.node->name, !isBefore || !isAtEnd, isBefore || !isAtEnd, name, list);
}

bool areChildrenOf(Host& host, const NodePtr& element, const Sequence& nodes) {
  return llvm::all_of(nodes, [&](const Member& each) {
    return each.node->parent != nullptr && !each.node->is(Node::Kind::Unknown) &&
           isSame(host, each.node->parent, element).isTrue();
  });
}

ListPtr withoutItem(Host& host, const ListPtr& old, const Member& child) {
  if (child.list != nullptr || old->most() <= 1) {
    return xml::noItems();
  }
  if (!child.range) {
    return spliced(host, old, xml::sumOf({child.node->position, Expr::number(-1)}), xml::noItems(), Expr::number(1));
  }
  const Expr skipped = Expr::number(child.node->skipped);
  const xml::Approximator approximate = host.laterItems();
  const ListPtr rest = xml::repeated(
      xml::unbounded, approximate(), [approximate, old] { return approximate.between(Expr::number(1), old->count()); },
      [old] { return old->anyAfter(0); });
  return xml::concatenated({xml::onlyFirst(old, skipped), rest}, approximate);
}

TreePtr withInsertedAnywhere(Host& host, TreePtr tree, const Sequence& inserted) {
  const auto always = [](const QName& /*other*/) { return true; };
  for (const auto& [name, list] : listsOf(host, inserted)) {
    const ListPtr old = tree->list(name);
    const ListPtr both = old->most() == 0 ? list : xml::shuffled(xml::concatenated({old, list}, host.laterItems()));
    tree = xml::edited(tree, {name, both, always, always});
  }
  return tree;
}

} // namespace

TreePtr withInserted(Host& host, const NodePtr& element, Where where, const Sequence& children,
                     const Sequence& inserted) {
  const bool needsAnchor = where == Where::Before || where == Where::After;
  if (needsAnchor && !areChildrenOf(host, element, children)) {
    return xml::unknownTree(host.approximator("where nodes are inserted among these"));
  }
  if (needsAnchor && (children.size() != 1 || children.front().range)) {
    return withInsertedAnywhere(host, element->tree, inserted);
  }
  const std::vector<std::pair<QName, ListPtr>> lists = listsOf(host, inserted);
  TreePtr tree = element->tree;
  for (const auto& [name, list] : lists) {
    xml::Edit edit = insertionAt(host, element->tree, where, needsAnchor ? children.front() : Member(), name, list);
    const auto isNew = [lists](const QName& other) { return llvm::is_contained(llvm::make_first_range(lists), other); };
    edit.mayBeBefore = [isNew, test = edit.mayBeBefore](const QName& other) { return isNew(other) || test(other); };
    edit.mayBeAfter = [isNew, test = edit.mayBeAfter](const QName& other) { return isNew(other) || test(other); };
    tree = xml::edited(tree, edit);
  }
  return tree;
}

TreePtr withoutChildren(Host& host, const NodePtr& element, const Sequence& children) {
  const auto isComputed = [](const Member& each) { return !each.range && !each.node->position.isConstant(); };
  if (!areChildrenOf(host, element, children) || (children.size() > 1 && llvm::any_of(children, isComputed))) {
    return xml::unknownTree(host.approximator("what is left once these nodes are deleted"));
  }
  // From the last on, so that the positions of the others stay what they are.
  Sequence sorted = children;
  llvm::stable_sort(sorted, [](const Member& left, const Member& right) {
    return !right.range && (left.range || right.node->position.value() < left.node->position.value());
  });
  TreePtr tree = element->tree;
  for (const Member& child : sorted) {
    const QName& name = child.node->name;
    const ListPtr old = tree->list(name);
    tree = xml::edited(tree, {name, xml::eitherList(child.condition, withoutItem(host, old, child), old)});
  }
  return tree;
}

TreePtr withReplacedChildren(Host& host, const NodePtr& element, const Sequence& children, const Sequence& nodes) {
  if (children.size() != 1 || children.front().range || !areChildrenOf(host, element, children)) {
    return withInsertedAnywhere(host, withoutChildren(host, element, children), nodes);
  }
  const Member& child = children.front();
  const QName& name = child.node->name;
  const TreePtr grown = withInserted(host, element, Where::After, children, nodes);
  if (child.list == nullptr && element->tree->list(name)->most() > 1) {
    return xml::edited(grown, {name, withoutItem(host, grown->list(name), child)});
  }
  const std::vector<std::pair<QName, ListPtr>> lists = listsOf(host, nodes);
  const auto same = llvm::find_if(lists, [&](const auto& each) { return each.first == name; });
  return xml::edited(grown, {name, same != lists.end() ? same->second : xml::noItems()});
}

TreePtr withReplacedChild(Host& host, const NodePtr& child, const QName& name, const TreePtr& content) {
  const TreePtr& base = child->parent->tree;
  const bool hasOthers = base->list(child->name)->most() > 1;
  const ListPtr list = insertedBeside(host, *base, child->name, name, xml::oneItem(content));
  const TreePtr added = xml::edited(base, editBeside(base, child->name, hasOthers, hasOthers, name, list));
  return xml::edited(added, {child->name, withoutItem(host, base->list(child->name), {child})});
}

} // namespace lowerc::xpath
