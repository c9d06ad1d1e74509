#include "frontends/common/xpath/host.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;

Context Context::given(const Expr& condition) const {
  Context next = *this;
  next.reached = reached && condition;
  return next;
}

Context Context::with(Polarity other) const {
  Context next = *this;
  next.polarity = other;
  return next;
}

Context Context::inXPath2(bool isOn) const {
  Context next = *this;
  next.isXPath2 = isOn;
  return next;
}

Context Context::negated() const {
  if (polarity == Polarity::Either) {
    return *this;
  }
  return with(polarity == Polarity::Gains ? Polarity::Loses : Polarity::Gains);
}

Context Context::focusedOn(Focus next) const {
  Context inner = *this;
  inner.focus = std::make_shared<const Focus>(std::move(next));
  return inner;
}

Context Context::focusedOn(const NodePtr& node) const {
  const auto one = [] { return Atom::count(Expr::number(1)); };
  return focusedOn({{node}, one, one});
}

Context Context::binding(const std::string& name, std::function<Sequence(const Context&)> value) const {
  Context inner = *this;
  inner.bindings = std::make_shared<const Binding>(Binding{name, std::move(value), bindings});
  return inner;
}

Context Context::within(const Member& member, const Sequence& set) const {
  Context inner = given(member.condition);
  if (polarity != Polarity::Gains && member.node != nullptr && (member.range || set.size() > 1)) {
    inner.universals.push_back(member.node);
  }
  return inner;
}

const Binding* Context::find(const std::string& name) const {
  const Binding* each = bindings.get();
  while (each != nullptr && each->name != name) {
    each = each->outer.get();
  }
  return each;
}

xml::NameTest nameTestOf(const xml::XPathStep& step) {
  xml::NameTest test{.isForAttributes = step.axis == "attribute"};
  if (step.test == "name" || step.test == "namespace") {
    test.space = step.name.space;
  }
  if (step.test == "name" || step.test == "local") {
    test.local = step.name.local;
  }
  return test;
}

Atom Host::valueOf(const NodePtr& node) {
  const xml::Approximator approximate =
      approximator("the string value of an element with many others in it, or with text between them,");
  Atom atom =
      Atom::string([node, approximate](xml::Use use) { return xml::stringValue(*node->tree, use, approximate); });
  atom.isOfNode = true;
  return atom;
}

const std::vector<std::string>& Host::membersOf(const Sort& /*enumeration*/) {
  throw Error(code::internal, place, "a text is a member of an enumeration that its language does not have");
}

Sequence Host::children(const NodePtr& parent, const xml::XPathStep& step, bool leadOn, const Context& /*context*/) {
  const xml::NameTest test = nameTestOf(step);
  if (step.test == "name" && !leadOn && !parent->is(Node::Kind::Document)) {
    return itemsOf(parent, test.isForAttributes ? xml::attributeName(step.name) : step.name);
  }
  Sequence found;
  for (const xml::QName& name : parent->tree->names()) {
    if (xml::isAttribute(name) != (test.isForAttributes && !leadOn)) {
      continue;
    }
    if (leadOn) {
      const xml::ListPtr list = parent->tree->list(name);
      const bool takesAnyNode = step.test == "node" || step.test == "text";
      if (list->most() > 0 && (takesAnyNode || list->anyAfter(0)->mayHold(test))) {
        llvm::append_range(found, itemsOf(parent, name));
      }
    } else if (test.accepts(name) || (!test.space && !test.local)) {
      llvm::append_range(found, itemsOf(parent, name));
    } else if (name.local.ends_with('*') || parent->is(Node::Kind::Document)) {
      for (const Member& item : expanded(*this, itemsOf(parent, name))) {
        addIf(found, item, hasName(item.node, step));
      }
    }
  }
  return found;
}

Expr Host::hasName(const NodePtr& node, const xml::XPathStep& step) {
  const xml::NameTest test = nameTestOf(step);
  if (node->name.local.ends_with('*')) {
    return approximator("the name of a node that a wildcard of the schema allows")();
  }
  Expr hasOwnName = Expr::boolean(test.accepts(node->name));
  if (!node->parent->is(Node::Kind::Document)) {
    return hasOwnName;
  }
  const xml::ListPtr substitute = node->tree->list(xml::names::substitute);
  if (substitute->most() == 0) {
    return hasOwnName;
  }
  const Expr other = substitute->item(1)->text(xml::Use::Spelling).value;
  const Expr hasOtherName = step.test == "name" ? xml::sameText(other, Expr::string(step.name.str()))
                                                : approximator("the name of a member of a substitution group")();
  return ifThenElse(substitute->has(1), hasOtherName, hasOwnName);
}

Expr Host::areSameRoots(const Node& left, const Node& right) {
  if (left.parent->owner != right.parent->owner || left.name != right.name) {
    return Expr::boolean(false);
  }
  return equal(left.position, right.position);
}

Expr Host::rootPrecedes(const Node& left, const Node& right, bool orIsSame) {
  if (areSameRoots(left, right).isTrue()) {
    return Expr::boolean(orIsSame);
  }
  return approximator("the order of nodes from different variables")();
}

} // namespace lowerc::xpath
