#include "frontends/common/trees/trees.h"

#include "frontends/common/trees/texts.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

class TextTree : public LeafTree {
public:
  explicit TextTree(LazyText text) : text_(std::move(text)) {}

  Lexical text(Use use) override { return text_(use); }

private:
  LazyText text_;
};

/// A `QName` is valid only if its prefix is declared, which can be told only where it is written.
Lexical textWrittenAt(const Node& element, const std::string& text) {
  static const SimpleType qualifiedName{.builtIn = "QName"};
  Lexical written = constantText(text);
  if (matches(text, "[A-Za-z_][A-Za-z0-9_.-]*:[A-Za-z_][A-Za-z0-9_.-]*") &&
      element.nameIn(text).space != text.substr(0, text.find(':') + 1)) {
    written.type = &qualifiedName;
  }
  return written;
}

class LiteralTree : public Tree {
public:
  LiteralTree(const Node& element, Approximator approximate)
      : element_(element), approximate_(std::move(approximate)) {}

  void expect(const Needs& needs) override { asked_ = needs.lists; }
  Lexical text(Use /*use*/) override { return textWrittenAt(element_, element_.text.value); }
  bool mayHaveElements() override { return !element_.children.empty(); }

  ListPtr list(const QName& name) override {
    if (name == names::remainder) {
      return oneItem(textTree(constantText(contentBeside(element_, asked_))));
    }
    if (name == names::splitText) {
      const auto isFilled = [](const std::string& each) { return !each.empty(); };
      return llvm::count_if(textsAroundChildren(element_), isFilled) > 1 ? oneItem(emptyTree()) : noItems();
    }
    std::vector<TreePtr> items;
    for (const Attribute& attribute : element_.attributes) {
      if (attributeName(attribute.name) == name) {
        items.push_back(textTree(textWrittenAt(element_, attribute.value)));
      }
    }
    for (const std::unique_ptr<Node>& child : element_.children) {
      if (child->name == name) {
        items.push_back(literalTree(*child, approximate_));
      }
    }
    return listOf(std::move(items), approximate_);
  }

  std::vector<QName> names() override {
    std::vector<QName> found;
    for (const Attribute& each : element_.attributes) {
      addOnce(found, attributeName(each.name));
    }
    for (const std::unique_ptr<Node>& each : element_.children) {
      addOnce(found, each->name);
    }
    return found;
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    const auto& children = element_.children;
    const auto start = llvm::find_if(children, [&](const auto& child) { return child->name == first; });
    return std::any_of(start, children.end(), [&](const auto& child) { return child->name == second; });
  }

  bool mayHold(const NameTest& test) override {
    const auto passes = [&](const Attribute& attribute) { return test.accepts(attributeName(attribute.name)); };
    return anyElement(element_, [&](const Node& each) {
      return (&each != &element_ && test.accepts(each.name)) || llvm::any_of(each.attributes, passes);
    });
  }

private:
  /// The elements that are not asked for, as one string.
  static std::string contentBeside(const Node& element, const std::map<QName, Needs::OfList>& asked) {
    std::string text;
    std::map<QName, int> counts;
    for (const std::unique_ptr<Node>& child : element.children) {
      const auto found = asked.find(child->name);
      if (found == asked.end() || ++counts[child->name] > found->second.positions) {
        text += "<" + child->name.local + ">" + trimmed(child->text.value) + contentBeside(*child, {}) + "</>";
      }
    }
    return text;
  }

  const Node& element_;
  Approximator approximate_;
  std::map<QName, Needs::OfList> asked_;
};

class UnknownTree : public Tree {
public:
  explicit UnknownTree(Approximator approximate) : approximate_(std::move(approximate)) {}

  Lexical text(Use use) override {
    if (!text_) {
      text_ = approximate_(Sort::string());
    }
    return {*text_, nullptr, use == Use::Spelling};
  }

  ListPtr list(const QName& name) override {
    return getOrCreate(lists_, name, [&] { return unknownList(name, approximate_); });
  }

  std::vector<QName> names() override { return {names::otherAttributes, names::otherElements}; }
  bool mayHaveElements() override { return true; }
  bool mayPrecede(const QName& /*first*/, const QName& /*second*/) override { return true; }
  bool mayHold(const NameTest& /*test*/) override { return true; }

private:
  Approximator approximate_;
  std::optional<Expr> text_;
  std::map<QName, ListPtr> lists_;
};

class EitherList : public List {
public:
  EitherList(Expr condition, ListPtr then, ListPtr otherwise)
      : condition_(std::move(condition)), then_(std::move(then)), otherwise_(std::move(otherwise)) {}

  int most() override { return std::max(then_->most(), otherwise_->most()); }
  Expr has(int position) override {
    const auto ask = [&](List& list) { return position <= list.most() ? list.has(position) : Expr::boolean(false); };
    const Expr inThen = ask(*then_);
    return ifThenElse(condition_, inThen, ask(*otherwise_));
  }
  Expr count() override {
    const Expr ofThen = then_->count();
    return ifThenElse(condition_, ofThen, otherwise_->count());
  }
  TreePtr item(int position) override {
    return fromThoseWith(position, [&](List& list) { return list.item(position); });
  }
  TreePtr anyAfter(int skipped) override {
    return fromThoseWith(skipped + 1, [&](List& list) { return list.anyAfter(skipped); });
  }
  TreePtr itemAfter(int skipped, const Expr& position) override {
    return fromThoseWith(skipped + 1, [&](List& list) { return list.itemAfter(skipped, position); });
  }

private:
  TreePtr fromThoseWith(int items, const std::function<TreePtr(List&)>& take) {
    std::vector<std::pair<Expr, TreePtr>> cases;
    for (const ListPtr& list : {then_, otherwise_}) {
      if (list->most() >= items) {
        cases.emplace_back(condition_, take(*list));
      }
    }
    return firstThatHolds(cases);
  }

  Expr condition_;
  ListPtr then_;
  ListPtr otherwise_;
};

class EitherTree : public Tree {
public:
  EitherTree(Expr condition, TreePtr then, TreePtr otherwise)
      : condition_(std::move(condition)), then_(std::move(then)), otherwise_(std::move(otherwise)) {}

  void expect(const Needs& needs) override {
    then_->expect(needs);
    otherwise_->expect(needs);
  }
  Lexical text(Use use) override {
    const Lexical ofThen = then_->text(use);
    return eitherText(condition_, ofThen, otherwise_->text(use));
  }
  ListPtr list(const QName& name) override {
    const ListPtr ofThen = then_->list(name);
    return std::make_shared<EitherList>(condition_, ofThen, otherwise_->list(name));
  }
  std::vector<QName> names() override {
    std::vector<QName> found = then_->names();
    for (const QName& name : otherwise_->names()) {
      addOnce(found, name);
    }
    return found;
  }
  bool mayHaveElements() override { return then_->mayHaveElements() || otherwise_->mayHaveElements(); }
  bool mayPrecede(const QName& first, const QName& second) override {
    return then_->mayPrecede(first, second) || otherwise_->mayPrecede(first, second);
  }
  bool mayHold(const NameTest& test) override { return then_->mayHold(test) || otherwise_->mayHold(test); }

private:
  Expr condition_;
  TreePtr then_;
  TreePtr otherwise_;
};

class EditedTree : public Tree {
public:
  EditedTree(TreePtr base, Edit edit, LazyText text = nullptr)
      : base_(std::move(base)), edit_(std::move(edit)), text_(std::move(text)) {}

  Lexical text(Use use) override { return text_ ? text_(use) : base_->text(use); }
  ListPtr list(const QName& name) override { return name == edit_.name ? edit_.list : base_->list(name); }
  std::vector<QName> names() override {
    std::vector<QName> found = base_->names();
    if (names::isOfNodes(edit_.name)) {
      addOnce(found, edit_.name);
    }
    return found;
  }
  bool mayHaveElements() override {
    return base_->mayHaveElements() || (!isAttribute(edit_.name) && edit_.mayBeBefore);
  }
  bool mayPrecede(const QName& first, const QName& second) override {
    return base_->mayPrecede(first, second) ||
           (edit_.mayBeBefore && first == edit_.name && edit_.mayBeBefore(second)) ||
           (edit_.mayBeAfter && second == edit_.name && edit_.mayBeAfter(first));
  }
  bool mayHold(const NameTest& test) override {
    return base_->mayHold(test) || test.accepts(edit_.name) ||
           (edit_.list->most() > 0 && edit_.list->anyAfter(0)->mayHold(test));
  }

private:
  TreePtr base_;
  Edit edit_;
  LazyText text_;
};

} // namespace

bool NameTest::accepts(const QName& name) const {
  if (!names::isOfNodes(name) || name.local.ends_with('*') || isAttribute(name) != isForAttributes) {
    return false;
  }
  return (!space || *space == name.space) && (!local || *local == name.local.substr(isForAttributes ? 1 : 0));
}

std::vector<std::string> textsAroundChildren(const Node& element) {
  const Text& own = element.text;
  std::vector<std::string> texts;
  std::size_t start = 0;
  for (const std::unique_ptr<Node>& child : element.children) {
    const auto isBefore = [&](std::size_t offset) {
      const Place place = own.placeAt(offset);
      return std::pair(place.line, place.column) < std::pair(child->place.line, child->place.column);
    };
    const std::size_t end = *llvm::partition_point(llvm::seq(start, own.value.size() + 1), [&](std::size_t offset) {
      return offset < own.value.size() && isBefore(offset);
    });
    texts.push_back(own.value.substr(start, end - start));
    start = end;
  }
  texts.push_back(own.value.substr(start));
  return texts;
}

Lexical constantText(const std::string& text) {
  constexpr std::ptrdiff_t digitsOfDouble = 15;
  const bool isLong = isNumeral(text) && llvm::count_if(text, llvm::isDigit) > digitsOfDouble;
  return {textConstant(text), nullptr, isLong || text.find("Infinity") != std::string::npos};
}

Lexical eitherText(const Expr& condition, const Lexical& then, const Lexical& otherwise) {
  if (condition.isConstant()) {
    return condition.isTrue() ? then : otherwise;
  }
  return {eitherText(condition, then.value, otherwise.value), then.type == otherwise.type ? then.type : nullptr,
          then.mayRound || otherwise.mayRound};
}

TreePtr emptyTree() {
  return textTree(constantText(""));
}

TreePtr textTree(LazyText text) {
  return std::make_shared<TextTree>(std::move(text));
}

TreePtr textTree(const Lexical& text) {
  return textTree([text](Use /*use*/) { return text; });
}

TreePtr literalTree(const Node& element, const Approximator& approximate) {
  return std::make_shared<LiteralTree>(element, approximate);
}

TreePtr unknownTree(const Approximator& approximate) {
  return std::make_shared<UnknownTree>(approximate);
}

ListPtr unknownList(const QName& name, const Approximator& approximate) {
  if (name == names::substitute) {
    return noItems();
  }
  const bool holdsText = isAttribute(name) || !names::isOfNodes(name);
  const bool isSingle = holdsText && name != names::otherAttributes;
  const auto make = [=] {
    // A truth value has fewer cases than a string.
    const Sort sort = name == names::nil ? Sort::boolean() : Sort::string();
    return holdsText ? textTree(Lexical{approximate(sort)}) : unknownTree(approximate);
  };
  const Expr most = Expr::number(isSingle ? 1 : mostItems);
  return repeated(
      isSingle ? 1 : unbounded, approximate(), [=] { return approximate.between(Expr::number(1), most); }, make);
}

TreePtr either(const Expr& condition, TreePtr then, TreePtr otherwise) {
  if (condition.isConstant() || then == otherwise) {
    return condition.isFalse() ? otherwise : then;
  }
  return std::make_shared<EitherTree>(condition, std::move(then), std::move(otherwise));
}

ListPtr eitherList(const Expr& condition, ListPtr then, ListPtr otherwise) {
  if (condition.isConstant()) {
    return condition.isTrue() ? then : otherwise;
  }
  return std::make_shared<EitherList>(condition, std::move(then), std::move(otherwise));
}

TreePtr firstThatHolds(const std::vector<std::pair<Expr, TreePtr>>& cases) {
  TreePtr result;
  for (const auto& [condition, tree] : llvm::reverse(cases)) {
    result = result == nullptr ? tree : either(condition, tree, result);
  }
  return result != nullptr ? result : emptyTree();
}

TreePtr edited(TreePtr base, Edit edit) {
  return std::make_shared<EditedTree>(std::move(base), std::move(edit));
}

TreePtr withLastChildren(TreePtr parent, const QName& name, ListPtr children) {
  return edited(std::move(parent), {name, std::move(children), [](const QName& /*other*/) { return false; },
                                    [](const QName& /*other*/) { return true; }});
}

TreePtr withText(TreePtr base, LazyText text) {
  const Edit unchanged{names::splitText, base->list(names::splitText)};
  return std::make_shared<EditedTree>(std::move(base), unchanged, std::move(text));
}

bool mayHoldAmongLists(Tree& tree, const NameTest& test) {
  return llvm::any_of(tree.names(), [&](const QName& name) {
    const ListPtr list = tree.list(name);
    if (list->most() == 0) {
      return false;
    }
    if (isAttribute(name)) {
      return test.accepts(name) || (name == names::otherAttributes && test.isForAttributes);
    }
    return test.accepts(name) || name == names::otherElements || list->anyAfter(0)->mayHold(test);
  });
}

} // namespace lowerc::xml
