#include "frontends/common/trees/lists.h"

#include "frontends/common/trees/trees.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::xml {

using namespace ir;

namespace {

Expr hasAtLeast(List& list, int count) {
  if (count <= 0 || count > list.most()) {
    return Expr::boolean(count <= 0);
  }
  return list.has(count);
}

class ListedItems : public List {
public:
  ListedItems(std::vector<TreePtr> items, Approximator approximate)
      : items_(std::move(items)), approximate_(std::move(approximate)) {}

  int most() override { return static_cast<int>(items_.size()); }
  Expr has(int position) override { return Expr::boolean(position <= most()); }
  Expr count() override { return Expr::number(most()); }
  TreePtr item(int position) override { return items_.at(position - 1); }
  TreePtr anyAfter(int skipped) override {
    const int first = std::min(skipped, most() - 1);
    return first < 0 ? emptyTree() : select(first, most(), [&](int /*middle*/) { return approximate_(); });
  }
  TreePtr itemAfter(int skipped, const Expr& position) override {
    return select(std::min(skipped, most() - 1), most(), [&](int middle) { return !isAtLeast(position, middle + 1); });
  }

private:
  /// By halving, so that a long list stays shallow.
  TreePtr select(int first, int end, const std::function<Expr(int)>& isBefore) {
    if (end - first <= 1) {
      return items_.at(first);
    }
    const int middle = (first + end) / 2;
    const Expr isInFirstHalf = isBefore(middle);
    const TreePtr firstHalf = select(first, middle, isBefore);
    return either(isInFirstHalf, firstHalf, select(middle, end, isBefore));
  }

  std::vector<TreePtr> items_;
  Approximator approximate_;
};

/// Answers as another list does, until told otherwise.
class DerivedList : public List {
public:
  explicit DerivedList(ListPtr base) : base_(std::move(base)) {}

  int most() override { return base_->most(); }
  Expr has(int position) override { return hasAtLeast(*base_, position); }
  Expr count() override { return base_->count(); }
  TreePtr item(int position) override { return base_->item(position); }
  TreePtr anyAfter(int skipped) override { return base_->anyAfter(skipped); }
  TreePtr itemAfter(int skipped, const Expr& position) override { return base_->itemAfter(skipped, position); }

private:
  ListPtr base_;
};

class ConditionalList : public DerivedList {
public:
  ConditionalList(Expr condition, ListPtr base) : DerivedList(std::move(base)), condition_(std::move(condition)) {}

  Expr has(int position) override { return condition_ && DerivedList::has(position); }
  Expr count() override { return ifThenElse(condition_, DerivedList::count(), Expr::number(0)); }

private:
  Expr condition_;
};

class MappedList : public DerivedList {
public:
  MappedList(ListPtr base, std::function<TreePtr(int, int)> make)
      : DerivedList(std::move(base)), make_(std::move(make)) {}

  TreePtr item(int position) override { return make_(position, 0); }
  TreePtr anyAfter(int skipped) override { return make_(0, skipped); }
  TreePtr itemAfter(int skipped, const Expr& /*position*/) override { return make_(0, skipped); }

private:
  std::function<TreePtr(int, int)> make_;
};

class Prefix : public DerivedList {
public:
  Prefix(ListPtr base, Expr kept) : DerivedList(std::move(base)), kept_(std::move(kept)) {}

  int most() override {
    const std::int64_t kept = kept_.isConstant() ? kept_.value().number().toInt64().value_or(0) : mostItems;
    return static_cast<int>(std::min<std::int64_t>(kept, DerivedList::most()));
  }
  Expr has(int position) override { return isAtLeast(kept_, position); }
  Expr count() override { return kept_; }

private:
  Expr kept_;
};

class Suffix : public DerivedList {
public:
  Suffix(const ListPtr& base, Expr skipped, int width)
      : DerivedList(base), whole_(base), skipped_(std::move(skipped)), width_(width) {}

  int most() override {
    return whole_->most() == unbounded ? unbounded : std::max(0, whole_->most() - surelySkipped());
  }
  Expr has(int position) override {
    return skipped_.isConstant() ? hasAtLeast(*whole_, surelySkipped() + position) : isAtLeast(count(), position);
  }
  Expr count() override { return sumOf({whole_->count(), Expr::apply(Op::Negate, {skipped_})}); }
  TreePtr item(int position) override { return itemAfter(0, Expr::number(position)); }
  TreePtr itemAfter(int /*skipped*/, const Expr& position) override {
    return itemAt(*whole_, sumOf({skipped_, position}), width_);
  }

private:
  int surelySkipped() const {
    return skipped_.isConstant() ? static_cast<int>(skipped_.value().number().toInt64().value_or(0)) : 0;
  }

  ListPtr whole_;
  Expr skipped_;
  int width_;
};

class Concatenation : public List {
public:
  Concatenation(ListPtr first, ListPtr second, Approximator approximate)
      : first_(std::move(first)), second_(std::move(second)), approximate_(std::move(approximate)) {}

  int most() override { return saturatedSum(first_->most(), second_->most()); }
  Expr count() override { return sumOf({first_->count(), second_->count()}); }

  Expr has(int position) override {
    return getOrCreate(has_, position, [&] {
      std::vector<Expr> ways;
      for (int own = std::min(position, first_->most()); own >= 0 && position - own <= second_->most(); --own) {
        const Expr isEnough = hasAtLeast(*first_, own);
        ways.push_back(isEnough.isFalse() ? isEnough : isEnough && hasAtLeast(*second_, position - own));
        if (isEnough.isTrue()) {
          break;
        }
      }
      return anyOf(ways);
    });
  }

  TreePtr item(int position) override {
    // The cases go from the longest first list down, so each knows that the first list has no more.
    std::vector<std::pair<Expr, TreePtr>> cases;
    for (int own = std::min(position, first_->most()); own >= 0 && position - own <= second_->most(); --own) {
      const Expr isEnough = hasAtLeast(*first_, own);
      if (!isEnough.isFalse()) {
        cases.emplace_back(isEnough, own == position ? first_->item(position) : second_->item(position - own));
      }
      if (isEnough.isTrue()) {
        break;
      }
    }
    return firstThatHolds(cases);
  }

  TreePtr anyAfter(int skipped) override {
    if (first_->most() <= skipped) {
      return second_->anyAfter(0);
    }
    const Expr isOfFirst = approximate_();
    const TreePtr ofFirst = first_->anyAfter(skipped);
    return either(isOfFirst, ofFirst, second_->anyAfter(0));
  }

private:
  ListPtr first_;
  ListPtr second_;
  Approximator approximate_;
  std::map<int, Expr> has_;
};

class Repetition : public List {
public:
  Repetition(int most, Expr isNonEmpty, std::function<Expr()> count, std::function<TreePtr()> make)
      : most_(most), isNonEmpty_(std::move(isNonEmpty)), countItems_(std::move(count)), make_(std::move(make)) {}

  int most() override { return most_; }
  Expr has(int position) override { return position == 1 ? isNonEmpty_ : isAtLeast(count(), position); }
  Expr count() override {
    if (!count_) {
      count_ = ifThenElse(isNonEmpty_, countItems_(), Expr::number(0));
    }
    return *count_;
  }
  TreePtr item(int /*position*/) override { return make_(); }
  TreePtr anyAfter(int /*skipped*/) override { return make_(); }

private:
  int most_;
  Expr isNonEmpty_;
  std::function<Expr()> countItems_;
  std::function<TreePtr()> make_;
  std::optional<Expr> count_;
};

ListPtr concatenatedRange(llvm::ArrayRef<ListPtr> lists, const Approximator& approximate) {
  if (lists.size() == 1) {
    return lists.front();
  }
  const std::size_t half = lists.size() / 2;
  return std::make_shared<Concatenation>(concatenatedRange(lists.take_front(half), approximate),
                                         concatenatedRange(lists.drop_front(half), approximate), approximate);
}

} // namespace

Unknown unknownLaterItems(const Place& place) {
  return {{"this rests on an item far into a list, of which only the type is known; raise --bound repeats",
           "check with a higher --bound repeats, or try real values with 'lowerc run --interactive'"},
          place,
          true};
}

Expr Approximator::between(const Expr& least, const Expr& most) const {
  if (least == most) {
    return least;
  }
  const Expr any = (*this)(Sort::integer());
  return ifThenElse(atLeast(any, least) && atMost(any, most), any, least);
}

Expr sumOf(const std::vector<Expr>& terms) {
  Number known;
  std::vector<Expr> open;
  for (const Expr& term : terms) {
    if (term.isConstant()) {
      known = known + term.value().number();
    } else if (term.is(Op::Add) && term[1].isConstant()) {
      known = known + term[1].value().number();
      open.push_back(term[0]);
    } else {
      open.push_back(term);
    }
  }
  // In pairs, since a recording can have more terms than an expression may be deep.
  for (std::size_t next = 0; next + 1 < open.size(); next += 2) {
    open.push_back(Expr::apply(Op::Add, {open[next], open[next + 1]}));
  }
  if (open.empty()) {
    return Expr::number(known);
  }
  return known == 0 ? open.back() : Expr::apply(Op::Add, {open.back(), Expr::number(known)});
}

Expr isAtLeast(const Expr& count, std::int64_t least) {
  if (count.is(Op::Add) && count[1].isConstant()) {
    return atLeast(count[0], Expr::number(Number(least) - count[1].value().number()));
  }
  if (count.is(Op::IfThenElse)) {
    return ifThenElse(count[0], isAtLeast(count[1], least), isAtLeast(count[2], least));
  }
  return atLeast(count, Expr::number(least));
}

int saturatedSum(std::int64_t left, std::int64_t right) {
  return static_cast<int>(std::min(left + right, mostItems));
}

ListPtr noItems() {
  return listOf({}, {});
}

ListPtr listOf(std::vector<TreePtr> items, Approximator approximate) {
  return std::make_shared<ListedItems>(std::move(items), std::move(approximate));
}

ListPtr oneItem(TreePtr item) {
  return listOf({std::move(item)}, {});
}

ListPtr onlyIf(const Expr& condition, ListPtr list) {
  if (condition.isConstant()) {
    return condition.isTrue() ? list : noItems();
  }
  return std::make_shared<ConditionalList>(condition, std::move(list));
}

ListPtr concatenated(const std::vector<ListPtr>& lists, const Approximator& approximate) {
  const std::vector<ListPtr> filled = filterToVector(lists, [](const ListPtr& each) { return each->most() > 0; });
  return filled.empty() ? noItems() : concatenatedRange(filled, approximate);
}

ListPtr shuffled(const ListPtr& list) {
  return list->most() <= 1 ? list
                           : mapped(list, [list](int /*position*/, int /*skipped*/) { return list->anyAfter(0); });
}

ListPtr mapped(ListPtr list, std::function<TreePtr(int, int)> make) {
  return std::make_shared<MappedList>(std::move(list), std::move(make));
}

ListPtr repeated(int most, Expr isNonEmpty, std::function<Expr()> count, std::function<TreePtr()> make) {
  if (isNonEmpty.isFalse()) {
    return noItems();
  }
  return std::make_shared<Repetition>(most, std::move(isNonEmpty), std::move(count), std::move(make));
}

ListPtr withoutFirst(ListPtr list, const Expr& skipped, int width) {
  if (skipped == Expr::number(0)) {
    return list;
  }
  return std::make_shared<Suffix>(std::move(list), skipped, width);
}

ListPtr onlyFirst(ListPtr list, const Expr& kept) {
  return std::make_shared<Prefix>(std::move(list), kept);
}

TreePtr itemAt(List& list, const Expr& position, int width) {
  constexpr std::int64_t highestOwnPosition = 32;
  if (position.isConstant()) {
    const std::int64_t known = position.value().number().toInt64().value_or(0);
    if (known < 1 || known > list.most()) {
      return emptyTree();
    }
    return known <= std::max<std::int64_t>(highestOwnPosition, width) ? list.item(static_cast<int>(known))
                                                                      : list.itemAfter(width, position);
  }
  const int apart = list.most() <= shortList ? list.most() : std::min(width, list.most());
  std::vector<std::pair<Expr, TreePtr>> cases;
  for (int own = 1; own <= apart; ++own) {
    cases.emplace_back(equal(position, Expr::number(own)), list.item(own));
  }
  if (list.most() > apart) {
    cases.emplace_back(Expr(), list.itemAfter(width, position));
  }
  return firstThatHolds(cases);
}

} // namespace lowerc::xml
