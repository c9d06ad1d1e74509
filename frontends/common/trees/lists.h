// Lists that are made of others.
#pragma once

#include "frontends/common/trees/tree.h"

#include <functional>

namespace lowerc::xml {

/// No list has more items. Engines count them in 32 bits.
inline constexpr std::int64_t mostItems = unbounded;

/// A list that never has more items is looked at whole.
inline constexpr int shortList = 5;

/// Why an item that has no fields of its own is not known.
Unknown unknownLaterItems(const ir::Place& place);

/// Gives arbitrary values, which over-approximate something for one reason.
struct Approximator {
  Choices* choices;
  Unknown unknown;

  ir::Expr operator()(const ir::Sort& sort = ir::Sort::boolean()) const { return choices->approximate(sort, unknown); }
  /// A whole number from `least` to `most`, which is no less. Nothing is assumed, so a run that needs none stays exact.
  ir::Expr between(const ir::Expr& least, const ir::Expr& most) const;
};

/// Sums and comparisons of counts, with their constants gathered.
ir::Expr sumOf(const std::vector<ir::Expr>& terms);
ir::Expr isAtLeast(const ir::Expr& count, std::int64_t least);
/// For the results of `List::most`.
int saturatedSum(std::int64_t left, std::int64_t right);

ListPtr noItems();
ListPtr listOf(std::vector<TreePtr> items, Approximator approximate);
ListPtr oneItem(TreePtr item);
ListPtr onlyIf(const ir::Expr& condition, ListPtr list);
ListPtr concatenated(const std::vector<ListPtr>& lists, const Approximator& approximate);
/// The same items in an order that is not known.
ListPtr shuffled(const ListPtr& list);
/// As many items as `list` has. Each is what `make` gives for its position, or for any after `skipped` if that is 0.
ListPtr mapped(ListPtr list, std::function<TreePtr(int position, int skipped)> make);
/// `count` items, at most `most`, each of which is what a new call of `make` gives. `isNonEmpty` is that there is one.
ListPtr repeated(int most, ir::Expr isNonEmpty, std::function<ir::Expr()> count, std::function<TreePtr()> make);
/// The items after the first `skipped`, and the first `kept`. Both are whole numbers from 0 to the count.
ListPtr withoutFirst(ListPtr list, const ir::Expr& skipped, int width);
ListPtr onlyFirst(ListPtr list, const ir::Expr& kept);

/// The item at a position that the list has. The first `width` items are told apart.
TreePtr itemAt(List& list, const ir::Expr& position, int width);

} // namespace lowerc::xml
