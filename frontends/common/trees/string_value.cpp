// The string value of an element. It is exact while the elements within are few, stand in a known order, and have no
// text between them.
#include "frontends/common/trees/texts.h"
#include "frontends/common/trees/trees.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

class StringValue {
public:
  StringValue(Use use, Approximator approximate)
      : use_(use == Use::Emptiness ? use : Use::Spelling), approximate_(std::move(approximate)) {
    // Most elements that may hold others hold only text where their value is read.
    approximate_.unknown.isQuiet = true;
  }

  Expr of(Tree& tree) {
    if (--elementsLeft_ < 0) {
      return approximate_(Sort::string());
    }
    Expr own = tree.text(use_).value;
    if (!tree.mayHaveElements()) {
      return own;
    }
    std::vector<QName> names = tree.names();
    std::erase_if(names, isAttribute);
    const bool isOrdered = use_ == Use::Emptiness || sortByOrder(tree, names);
    Expr inner = Expr::string("");
    std::vector<Expr> present;
    for (const QName& name : names) {
      const ListPtr list = tree.list(name);
      if (list->most() > 0) {
        present.push_back(list->has(1));
        inner = joinedTexts(inner, name == names::otherElements ? unknownIf(present.back()) : of(*list));
      }
    }
    const Expr hasElements = anyOf(present);
    if (use_ == Use::Emptiness) {
      return joinedTexts(own, inner);
    }
    const Expr isKnown = isEmptyText(own) && Expr::boolean(isOrdered);
    return eitherText(hasElements, eitherText(isKnown, inner, approximate_(Sort::string())), own);
  }

private:
  /// Returns whether that is the only order.
  static bool sortByOrder(Tree& tree, std::vector<QName>& names) {
    std::vector<QName> sorted;
    bool isOnly = true;
    for (const QName& name : names) {
      sorted.insert(llvm::find_if(sorted, [&](const QName& other) { return tree.mayPrecede(name, other); }), name);
    }
    for (std::size_t first = 0; first < sorted.size(); ++first) {
      for (const QName& later : llvm::drop_begin(sorted, first + 1)) {
        isOnly = isOnly && !tree.mayPrecede(later, sorted[first]);
      }
    }
    names = sorted;
    return isOnly;
  }

  Expr unknownIf(const Expr& condition) const {
    return ifThenElse(condition, approximate_(Sort::string()), Expr::string(""));
  }

  Expr of(List& list) {
    constexpr int firstItems = 2;
    Expr text = Expr::string("");
    for (int position = 1; position <= std::min(firstItems, list.most()); ++position) {
      const Expr isThere = list.has(position);
      text = joinedTexts(text, eitherText(isThere, of(*list.item(position)), Expr::string("")));
    }
    return list.most() > firstItems ? joinedTexts(text, unknownIf(list.has(firstItems + 1))) : text;
  }

  Use use_;
  Approximator approximate_;
  int elementsLeft_ = 24;
};

} // namespace

Lexical stringValue(Tree& tree, Use use, const Approximator& approximate) {
  return tree.mayHaveElements() ? Lexical{StringValue(use, approximate).of(tree)} : tree.text(use);
}

} // namespace lowerc::xml
