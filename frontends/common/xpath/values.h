// The values of XPath, with expressions of the IR for all that is known only at run time.
#pragma once

#include "frontends/common/trees/trees.h"
#include "frontends/common/xsd/lexical.h"

#include <limits>

namespace lowerc::xpath {

/// An atomic value.
struct Atom {
  /// A `Moment` is a date or time as a number; see `xml::Domain`.
  enum class Type { Boolean, Number, String, Moment, Unknown };
  /// What arithmetic on a number is done in. The greater of two operands decides.
  enum class Precision { OfLiteral, Exact, Double };
  /// How near a finite number can come to the largest double. An integer or decimal has too few digits for that.
  enum class Extent { OfDecimal, OfDouble, MayOverflow };
  static constexpr double anySize = std::numeric_limits<double>::infinity();

  Type type = Type::Unknown;
  /// Of a truth value, number or moment. That of an infinity is 1 or -1.
  ir::Expr value;
  /// False for NaN, and for the value of a node that is nil or not there.
  ir::Expr isKnown;
  /// Whether it is the value of a node, whose text is empty where it is not known.
  bool isOfNode = false;
  /// Of a string. It may also give a member of an enumeration, which stands for the member's name.
  xml::LazyText read;
  /// For a string that is a date, time or duration in XPath 2.0: that built-in type.
  const xml::SimpleType* calendarType = nullptr;
  xml::Domain domain = xml::Domain::Text;

  ir::Expr isInfinite = ir::Expr::boolean(false);
  Precision precision = Precision::Double;
  /// Finite only for a whole number, which is then no larger than this, whatever its sign.
  double size = anySize;
  /// As in `xml::Lexical`.
  bool mayRound = false;
  /// Whether it is read from an integer or decimal that may have more digits than a double holds.
  bool hasManyDigits = false;
  Extent extent = Extent::OfDecimal;
  /// Is read only where the value is zero, whose sign shows in a division by it.
  ir::Expr hasMinusSign = ir::Expr::boolean(false);
  /// Whether a zero may have the other sign, since the model need not have the spelling `-0` of a text.
  bool hasUncertainSign = false;
  /// That it is an `xs:double` of XPath 2.0, which is written in another way than other numbers.
  ir::Expr isDoubleOfXPath2 = ir::Expr::boolean(false);
  /// Whether its type in XPath 2.0 depends on the engine or on the run, so that no type error is certain.
  bool hasUncertainType = false;

  /// Of an unknown value. Without a reason it is one that the source leaves open.
  xml::Unknown whyUnknown;
  bool mayBeNodes = false;

  static Atom boolean(ir::Expr holds) { return {Type::Boolean, std::move(holds)}; }
  static Atom number(ir::Expr value, ir::Expr isKnown = {}) {
    return {Type::Number, std::move(value), std::move(isKnown)};
  }
  /// A count, position or length.
  static Atom count(ir::Expr value) {
    return {.type = Type::Number, .value = std::move(value), .precision = Precision::OfLiteral, .size = xml::mostItems};
  }
  static Atom string(xml::LazyText read) { return {.type = Type::String, .read = std::move(read)}; }
  static Atom string(const xml::Lexical& text) {
    return string([text](xml::Use /*use*/) { return text; });
  }
  static Atom unknown(const std::string& what, const ir::Place& place, bool mayBeNodes = false) {
    return {.whyUnknown = {what + " is taken as unknown", place}, .mayBeNodes = mayBeNodes};
  }

  bool is(Type other) const { return type == other; }
};

/// The built-in type of this name, which XML Schema must have.
const xml::SimpleType& builtInCalled(const std::string& name);

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A place in a tree.
struct Node {
  /// An `Unknown` node is some node within its parent, at any depth.
  enum class Kind { Document, Element, Attribute, Text, Unknown };

  Kind kind = Kind::Element;
  NodePtr parent;
  /// That of its list in the parent.
  xml::QName name;
  /// In that list.
  ir::Expr position = ir::Expr::number(1);
  xml::TreePtr tree;
  /// Set if the node stands for any item of this list after the first `skipped`. Its position is then approximate.
  xml::ListPtr among;
  int skipped = 0;
  /// For a document: what tells it from others.
  const void* owner = nullptr;

  bool is(Kind other) const { return kind == other; }
};

/// Makes a member of a sequence stand for many.
struct Range {
  /// The outermost node above the member's, or that itself, of which there are many.
  NodePtr root;
  /// If set, there is a root for each object that this variable of the IR ranges over. Otherwise the root is any item
  /// of a list, and approximate values decide which: some item has a property if and only if they can pick one that
  /// has.
  std::optional<ir::Expr> variable;
  /// How many roots there are, if each has at most one of the member's nodes. May be null.
  std::function<ir::Expr()> most;
  /// Whether each root has one, provided that the member's condition holds.
  bool isExact = false;
  /// Whether `most` leaves out the roots that have none, as it does for a search whose result is remembered.
  bool countsOnlyMatches = false;

  /// Whether `most` is the number of the member's nodes, provided that its condition holds.
  bool isCounted() const { return isExact || countsOnlyMatches; }
  /// For a member that has lost some of its nodes.
  void restrict() { isExact = countsOnlyMatches = false; }
};

/// A node or an atom that is in a sequence if the condition holds.
struct Member {
  NodePtr node;
  ir::Expr condition;
  std::optional<Range> range;
  /// If set, it stands for all the items of this list, and `node` only gives their parent and name.
  xml::ListPtr list;
  /// If there is no node.
  std::optional<Atom> atom;

  bool is(Node::Kind kind) const { return node != nullptr && node->is(kind); }
  bool isElement() const { return is(Node::Kind::Element); }

  /// Whether it is a value that is not known, and may be nodes.
  bool mayBeNodes() const { return atom && atom->mayBeNodes; }
  /// Whether it stands for one member for each object that a variable of the IR ranges over.
  bool isQuantified() const { return range && range->variable; }
};

using Sequence = std::vector<Member>;

inline Sequence sequenceOf(Atom atom) {
  return {Member{.atom = std::move(atom)}};
}
/// Null unless the sequence is one atom, which is all that XPath 1.0 has beside sets of nodes.
inline const Atom* soleAtom(const Sequence& sequence) {
  if (sequence.size() != 1 || !sequence.front().condition.isTrue() || sequence.front().range) {
    return nullptr;
  }
  const std::optional<Atom>& atom = sequence.front().atom;
  return atom ? &*atom : nullptr;
}

/// The element of a new document.
NodePtr rootElement(const xml::QName& name, xml::TreePtr tree, const void* owner);
NodePtr documentOf(xml::TreePtr content, const void* owner);
NodePtr childOf(NodePtr parent, const xml::QName& name, const ir::Expr& position, xml::TreePtr tree);
/// From the document down to the node.
std::vector<NodePtr> lineageOf(const NodePtr& node);

} // namespace lowerc::xpath
