// What a language that embeds XPath tells the evaluator: its variables and functions, and how its documents differ from
// plain XML.
#pragma once

#include "frontends/common/xpath/syntax.h"
#include "frontends/common/xpath/values.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::xpath {

/// How a whole condition depends on a part: it gains from more truth or more nodes there, or it loses.
enum class Polarity { Gains, Loses, Either };

struct Focus {
  /// It has no condition, and stands for one item.
  Member item;
  std::function<Atom()> position;
  std::function<Atom()> last;
};

struct Context;

struct Binding {
  std::string name;
  std::function<Sequence(const Context&)> value;
  std::shared_ptr<const Binding> outer;
};

/// Where a part of an expression is evaluated.
struct Context {
  bool isXPath2 = false;
  /// The condition under which the part is evaluated at all.
  ir::Expr reached;
  Polarity polarity = Polarity::Either;
  std::shared_ptr<const Focus> focus;
  std::shared_ptr<const Binding> bindings;
  /// The bound nodes of which there are several, and for each of which the whole condition must hold.
  std::vector<NodePtr> universals;

  Context given(const ir::Expr& condition) const;
  Context with(Polarity other) const;
  Context negated() const;
  /// The same under the rules of XPath 2.0, or else of 1.0.
  Context inXPath2(bool isOn = true) const;
  Context focusedOn(Focus next) const;
  Context focusedOn(const NodePtr& node) const;
  Context binding(const std::string& name, std::function<Sequence(const Context&)> value) const;
  /// For what is evaluated once for each member of a set.
  Context within(const Member& member, const Sequence& set) const;
  /// Null if the expression, or what it stands in, binds no such variable.
  const Binding* find(const std::string& name) const;
};

/// The part of a path that has been followed, from the root of a document or from its element.
struct PathSoFar {
  llvm::ArrayRef<xml::XPathStep> steps;
  /// If set, the last step has been taken from one node only, with this many of its predicates.
  std::optional<std::size_t> predicates;
};

class Host {
public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual xml::Choices& choices() = 0;
  /// How many items of a long list are looked at one by one.
  virtual int width() = 0;
  virtual Sequence variable(const xml::XPath& expr, const Context& context) = 0;
  virtual bool mayBeTruthValue(const xml::XPath& /*variable*/) const { return true; }
  /// Nothing leaves the call to XPath's own functions.
  virtual std::optional<Sequence> call(const xml::XPath& /*expr*/, const Context& /*context*/) { return std::nullopt; }
  /// Where a path without an operand starts if there is no context node; null if that is an error.
  virtual NodePtr defaultContext() { return nullptr; }
  /// A dynamic error, if the condition holds.
  virtual void fail(const ir::Expr& condition, const std::string& why) = 0;
  /// An error that may or may not be raised if the condition holds.
  virtual void mayFail(const ir::Expr& condition, const std::string& why) = 0;

  /// The string value, unless nodes have the values of their schema types.
  virtual Atom valueOf(const NodePtr& node);
  virtual bool hasTypedNodes() const { return false; }
  /// Whether XPath 2.0's rules on types and on numbers of items apply.
  bool isStrict(const Context& context) const { return context.isXPath2 && !hasTypedNodes(); }
  virtual const std::vector<std::string>& membersOf(const ir::Sort& enumeration);

  /// Where an absolute path starts, given the document and the path's first step.
  virtual Sequence startOfPath(const NodePtr& document, const xml::XPathStep* /*first*/) { return {{document}}; }
  /// The members that stand for those children or attributes that can pass the step's test or, if `leadOn`, hold a
  /// node that does.
  virtual Sequence children(const NodePtr& parent, const xml::XPathStep& step, bool leadOn, const Context& context);
  /// That an element or attribute has a name that the step asks for.
  virtual ir::Expr hasName(const NodePtr& node, const xml::XPathStep& step);
  /// For two elements that stand directly in documents.
  virtual ir::Expr areSameRoots(const Node& left, const Node& right);
  virtual ir::Expr rootPrecedes(const Node& left, const Node& right, bool orIsSame);

  /// May put what it knows from earlier searches in the place of approximate values about the nodes that are found.
  virtual void remember(const PathSoFar& /*path*/, Sequence& /*found*/, const Context& /*context*/) {}

  /// These are for a range with a variable: the same root under a new variable, the last of its members if that can be
  /// told without a quantifier, and the sum of a term over its members.
  virtual Range renamed(const Range& range) { return range; }
  virtual std::optional<Member> lastOf(const Member& /*member*/) { return std::nullopt; }
  virtual ir::Expr sumOver(const Member& /*member*/, const ir::Expr& term) { return term; }

  /// For the part of an expression that is being evaluated.
  xml::Approximator approximator(const std::string& what) {
    return {&choices(), {what + " is taken as unknown", place}};
  }
  xml::Approximator approximator(const xml::Unknown& unknown) { return {&choices(), unknown}; }
  xml::Approximator laterItems() { return {&choices(), xml::unknownLaterItems(place)}; }

  ir::Place place;
  /// How many parts of expressions have been evaluated, which has a limit.
  int evaluations = 0;
  /// How many calls have been evaluated that may give another result each time, or read the context item unseen.
  int impureCalls = 0;
  /// The calls that have asked for a value from outside.
  std::set<const xml::XPath*> outsideCalls;
  /// Calls that stand in no expression, by which one function is worked out in terms of another.
  std::vector<std::unique_ptr<xml::XPath>> madeCalls;
  /// The hosts of stylesheets that have been started, whose results are worked out as they are read.
  std::vector<std::unique_ptr<Host>> nested;
};

/// What the step's node test asks of the name of an element or attribute.
xml::NameTest nameTestOf(const xml::XPathStep& step);

} // namespace lowerc::xpath
