// Trees that need no schema: texts, literals, unknown content, and those that are made of others.
#pragma once

#include "frontends/common/trees/lists.h"

namespace lowerc::xml {

/// A text that is worked out only if, and only as closely as, it is asked for.
using LazyText = std::function<Lexical(Use)>;

/// The element's own text before each of its children, and after the last.
std::vector<std::string> textsAroundChildren(const Node& element);

Lexical constantText(const std::string& text);
Lexical eitherText(const ir::Expr& condition, const Lexical& then, const Lexical& otherwise);

/// The base of trees without children or attributes.
class LeafTree : public Tree {
public:
  ListPtr list(const QName& /*name*/) override { return noItems(); }
  std::vector<QName> names() override { return {}; }
  bool mayHaveElements() override { return false; }
  bool mayPrecede(const QName& /*first*/, const QName& /*second*/) override { return false; }
  bool mayHold(const NameTest& /*test*/) override { return false; }
};

TreePtr emptyTree();
TreePtr textTree(LazyText text);
TreePtr textTree(const Lexical& text);
TreePtr literalTree(const Node& element, const Approximator& approximate);
TreePtr unknownTree(const Approximator& approximate);
ListPtr unknownList(const QName& name, const Approximator& approximate);

TreePtr either(const ir::Expr& condition, TreePtr then, TreePtr otherwise);
ListPtr eitherList(const ir::Expr& condition, ListPtr then, ListPtr otherwise);
/// The last case needs no condition. Without a case it is empty.
TreePtr firstThatHolds(const std::vector<std::pair<ir::Expr, TreePtr>>& cases);

/// A change to one list of a tree.
struct Edit {
  QName name;
  ListPtr list;
  /// Whether an item that is new can stand before, and after, an old element of another name. Null if none is new.
  std::function<bool(const QName&)> mayBeBefore;
  std::function<bool(const QName&)> mayBeAfter;
};
TreePtr edited(TreePtr base, Edit edit);

/// The children are new, and take the place of those of their name.
TreePtr withLastChildren(TreePtr parent, const QName& name, ListPtr children);
TreePtr withText(TreePtr base, LazyText text);

/// `Tree::mayHold` in terms of the tree's lists.
bool mayHoldAmongLists(Tree& tree, const NameTest& test);
/// XPath's string value: the texts of the tree and of all the elements within it.
Lexical stringValue(Tree& tree, Use use, const Approximator& approximate);

} // namespace lowerc::xml
