// XML whose shape and texts are expressions of the IR. A tree is lazy: it works out only what it is asked, so a model
// has fields and choices only for the parts of a message that something tests. Variables, valid input, literals and the
// results of stylesheets are all trees, and XPath, copying and validation are written against this interface alone.
#pragma once

#include "frontends/common/xml/schema.h"
#include "ir/core/expr.h"
#include "ir/core/marks.h"

#include <map>
#include <memory>

namespace lowerc::xml {

/// How closely a text is looked at. Each level includes those before it.
enum class Use {
  Emptiness,  ///< Only whether it is empty; the answer may be another text that agrees in this.
  Copy,       ///< It is passed on or shown, so one valid text is as good as another.
  Truth,      ///< It is read as an `xsd:boolean`, so `1` and `true` do not differ.
  Number,     ///< XPath 1.0 reads it as a number, or a correlation set compares its value.
  TypedValue, ///< It is read as a value of a type, such as `INF`.
  Spelling,   ///< It is read as a string, so `007` and `7` differ.
};

/// The text of an element or attribute.
struct Lexical {
  /// A string, or else a number or truth value that stands for its plain spelling.
  ir::Expr value = ir::Expr::string("");
  /// A type for which the text is certainly valid, or null. It outlives the lowering.
  const SimpleType* type = nullptr;
  /// Whether it may be a numeral that no double equals, and for which the nearest double could not stand in.
  bool mayRound = false;
};

/// Why a value is not known.
struct Unknown {
  ir::Approximation why;
  ir::Place place;
  /// Whether the user hears of it only if a verdict rests on it.
  bool isQuiet = false;
};

/// The step in the making, which takes the values that trees leave open as its parameters.
class Choices {
public:
  Choices() = default;
  Choices(const Choices&) = default;
  Choices& operator=(const Choices&) = default;
  virtual ~Choices() = default;

  /// A real choice: each value that is not assumed away can occur.
  virtual ir::Expr choose(const std::string& name, const ir::Sort& sort) = 0;
  /// One value that is not known, which is marked approximate.
  virtual ir::Expr approximate(const ir::Sort& sort, const Unknown& unknown) = 0;
  /// Restricts real choices. Passes handle a condition on one choice best, and one on an approximate value makes the
  /// step approximate.
  virtual void assume(const ir::Expr& condition) = 0;
};

/// An attribute goes by its name after an `@`, so that the children and attributes of an element are listed alike.
inline QName attributeName(const QName& name) {
  return {name.space, "@" + name.local};
}
inline bool isAttribute(const QName& name) {
  return name.local.starts_with('@');
}

/// The names of lists that are not the elements or attributes of one name. No XML name is any of them.
namespace names {
/// What a wildcard admits beside the names that are listed or asked for.
inline const QName otherElements{"", "*"};
inline const QName otherAttributes{"", "@*"};
/// Has an item if elements split the tree's own text into several text nodes. The item itself says nothing.
inline const QName splitText{"", "text()[2]"};
/// Has an item if a member of its substitution group stands for the declared element of a part or variable. The item's
/// text is that member's `QName::str()`.
inline const QName substitute{"", "@name()"};
/// Has an item whose text stands for all the content that is not asked for, for agents to compare.
inline const QName remainder{"", "node()"};
/// These may have an item if no declaration has been applied to `otherElements`, or to `otherAttributes`. Only `most`
/// is asked of them.
inline const QName skippedElements{"", "skipped()"};
inline const QName skippedAttributes{"", "@skipped()"};
/// Likewise if `xsi:type` may name a simple type that restricts the declared one.
inline const QName simpleVariant{"", "@variant()"};

inline const QName nil{instanceNamespace, "@nil"};
inline const QName type{instanceNamespace, "@type"};

/// Whether the items of the list are elements or attributes.
inline bool isOfNodes(const QName& name) {
  return !name.local.ends_with(')') && name != splitText;
}
} // namespace names

/// Selects elements or attributes by name.
struct NameTest {
  /// Nothing matches any.
  std::optional<std::string> space;
  /// Without the `@`.
  std::optional<std::string> local;
  bool isForAttributes = false;

  /// False for the lists in `names`.
  bool accepts(const QName& name) const;
  auto operator<=>(const NameTest& other) const = default;
};

class Tree;
using TreePtr = std::shared_ptr<Tree>;

/// The children of one name, in document order. Every answer takes for granted that their parent is there.
class List {
public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  virtual ~List() = default;

  /// It never has more items; may be `unbounded`.
  virtual int most() = 0;
  /// That there are at least so many items, from 1.
  virtual ir::Expr has(int position) = 0;
  virtual ir::Expr count() = 0;
  /// Is read only where the list has it, and may be asked for only up to `most`.
  virtual TreePtr item(int position) = 0;
  /// A tree whose approximate values and choices can make it any one of the items after the first `skipped`.
  virtual TreePtr anyAfter(int skipped) = 0;
  /// The same for the item at `position`, which a list may be able to tell better.
  virtual TreePtr itemAfter(int skipped, const ir::Expr& /*position*/) { return anyAfter(skipped); }
};
using ListPtr = std::shared_ptr<List>;

/// All that will be asked of one tree when it is copied.
struct Needs {
  struct OfList {
    /// `has` and `item` are asked up to this position.
    int positions = 1;
    bool count = false;
  };

  std::map<QName, OfList> lists;
  /// Whether the text is kept in a string field, so that a choice of that sort saves a conversion.
  bool keepsString = false;
  /// Whether nothing can tell the default of the text's sort from other values, so that a choice may leave it out.
  bool avoidsDefault = false;
};

/// What an element or attribute holds, without its name.
class Tree {
public:
  Tree() = default;
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  virtual ~Tree() = default;

  /// Comes before `text` and `list` where the tree is copied, since valid input must choose its children together.
  virtual void expect(const Needs& /*needs*/) {}
  /// The text that stands directly in it.
  virtual Lexical text(Use use) = 0;
  /// Never null.
  virtual ListPtr list(const QName& name) = 0;
  /// Those of the elements and attributes that it may have, `otherElements` and `otherAttributes` included.
  virtual std::vector<QName> names() = 0;
  virtual bool mayHaveElements() = 0;
  /// Whether an element of the first name can stand before one of the second, which is another name.
  virtual bool mayPrecede(const QName& first, const QName& second) = 0;
  /// Whether a node that passes the test can stand in it, at any depth.
  virtual bool mayHold(const NameTest& test) = 0;
};

} // namespace lowerc::xml
