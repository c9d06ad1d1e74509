// Location paths and their predicates.
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;
using xml::XPath;
using xml::XPathStep;

namespace {

bool isOneNumber(const Sequence& value) {
  if (value.size() != 1) {
    return false;
  }
  const std::optional<Atom>& atom = value.front().atom;
  return atom && atom->is(Atom::Type::Number);
}

/// Predicates within it have positions of their own.
bool readsPosition(const XPath& expr) {
  return expr.isCallOf("position") || expr.isCallOf("last") || llvm::any_of(expr.operands, readsPosition);
}

/// Whether it needs the context item or its position, unlike `$i` and `last() - 1`.
bool readsItem(const XPath& expr) {
  const bool startsThere = expr.kind == XPath::Kind::Path && expr.operands.empty();
  return startsThere || (usesFocus(expr) && !expr.isCallOf("last")) || llvm::any_of(expr.operands, readsItem);
}

/// What the position has to be, if that is all that the predicate says.
const XPath& wantedPosition(const XPath& predicate) {
  if (predicate.kind == XPath::Kind::Operator && (predicate.text == "=" || predicate.text == "eq")) {
    for (const std::size_t side : {0, 1}) {
      const XPath& other = predicate.operands[1 - side];
      if (predicate.operands[side].isCallOf("position") && !readsItem(other)) {
        return other;
      }
    }
  }
  return predicate; // NOLINT(bugprone-return-const-ref-from-parameter): it is part of a syntax tree.
}

/// For an expression that does not read the context item. Gives nothing if a call in it may still differ between items.
std::optional<Sequence> valueForAllItems(Host& host, const XPath& expr, const Context& context) {
  const int before = host.impureCalls;
  Sequence value = evaluate(host, expr, context);
  return host.impureCalls == before ? std::optional(std::move(value)) : std::nullopt;
}

/// The item of a list at a position that is a number of any kind.
Sequence itemAtPosition(Host& host, const Member& whole, const Atom& wanted) {
  xml::List& list = *whole.list;
  const Expr position = rounded("floor", wanted).value;
  const bool isWhole = wanted.value.sort().isWhole() || wanted.size < Atom::anySize;
  Expr isThere = wanted.isKnown && !wanted.isInfinite && (isWhole ? Expr() : equal(position, wanted.value));
  if (!position.isConstant() && list.most() > host.width()) {
    isThere = isThere && xml::isAtLeast(position, 1) && atMost(position, list.count());
  } else if (!position.isConstant()) {
    std::vector<Expr> ways;
    for (int own = 1; own <= list.most(); ++own) {
      ways.push_back(equal(position, Expr::number(own)) && list.has(own));
    }
    isThere = isThere && anyOf(ways);
  } else if (const Number& known = position.value().number(); known >= 1 && known <= list.most()) {
    isThere = isThere && list.has(static_cast<int>(known.toInt64().value_or(1)));
  } else {
    return {};
  }
  Sequence found;
  if (!isThere.isFalse()) {
    const NodePtr item =
        childOf(whole.node->parent, whole.node->name, position, xml::itemAt(list, position, host.width()));
    addIf(found, {item, whole.condition, whole.range}, isThere);
  }
  return found;
}

/// A predicate that is the same for all items is evaluated once, and picks its item from a list of any length.
std::optional<Sequence> filteredList(Host& host, const Member& whole, const XPath& predicate, const Context& context) {
  const XPath& wanted = wantedPosition(predicate);
  if (readsItem(wanted) || (host.hasTypedNodes() && wanted.kind != XPath::Kind::Number)) {
    return std::nullopt;
  }
  const auto last = [list = whole.list] { return Atom::count(list->count()); };
  const Expr hasItems = wanted.kind == XPath::Kind::Number ? Expr() : whole.condition && whole.list->has(1);
  const Context inner = context.given(hasItems).focusedOn(Focus{{}, nullptr, last});
  const std::optional<Sequence> common = valueForAllItems(host, wanted, inner);
  if (!common) {
    return std::nullopt;
  }
  const Sequence& value = *common;
  const Atom* only = soleAtom(value);
  if (only != nullptr && only->is(Atom::Type::Unknown)) {
    return std::nullopt;
  }
  if (isOneNumber(value) || (&wanted != &predicate && only != nullptr && only->is(Atom::Type::String))) {
    return itemAtPosition(host, whole, toNumber(host, firstAtom(host, value), inner));
  }
  if (&wanted != &predicate) {
    const bool isOneNode = !context.isXPath2 && only == nullptr && hasAtLeast(host, value, 2).isFalse();
    return isOneNode ? std::optional(itemAtPosition(host, whole, toNumber(host, firstAtom(host, value), inner)))
                     : std::nullopt;
  }
  Sequence found;
  addIf(found, whole, conditionOf(host, value, inner));
  return found;
}

/// The members that come before or after one, which are those of the set under further conditions.
Sequence othersBefore(Host& host, const Member& member, const Sequence& set, bool isBackwards) {
  Sequence others;
  bool isPast = false;
  for (const Member& each : set) {
    const Member other = renewed(host, each);
    if (member.node != nullptr && other.node != nullptr) {
      addIf(others, other,
            isBackwards ? precedes(host, member.node, other.node) : precedes(host, other.node, member.node));
    } else if (each.node == member.node && each.atom && member.atom && each.atom->value == member.atom->value &&
               !isPast) {
      isPast = true;
      addIf(others, other, each.range ? host.laterItems()() : Expr::boolean(false));
    } else {
      addIf(others, other, Expr::boolean(isPast == isBackwards));
    }
  }
  return others;
}

Expr satisfies(Host& host, const Member& member, const Sequence& set, const XPath& predicate, bool isReversed,
               const Context& context) {
  const XPath& wanted = wantedPosition(predicate);
  const bool wantsLast = wanted.isCallOf("last");
  if (wantsLast || (wanted.kind == XPath::Kind::Number && wanted.number == 1)) {
    return !isNonEmpty(othersBefore(host, member, set, isReversed != wantsLast));
  }
  const Context inner = context.within(member, set).focusedOn(focusAmong(host, member, set, isReversed));
  const Sequence value = evaluate(host, predicate, inner);
  if (isOneNumber(value)) {
    return compareNumbers(Op::Equal, inner.focus->position(), firstAtom(host, value));
  }
  return conditionOf(host, value, inner);
}

/// Where a set ends in all the later items of a list, as `line/qty` does, a position there selects exactly one node.
std::optional<Member> laterNodeAt(Host& host, const Sequence& members, const XPath& wanted, const Context& context) {
  const Member& rest = members.back();
  const Sequence first(members.begin(), members.end() - 1);
  const auto standsBefore = [&](const Member& each) {
    return !each.range && each.node != nullptr && precedes(host, each.node, rest.node).isTrue();
  };
  if (!rest.range || !rest.range->isCounted() || rest.range->variable || rest.node == nullptr ||
      !llvm::all_of(first, standsBefore)) {
    return std::nullopt;
  }
  if (wanted.isCallOf("last")) {
    return Member{rest.node, rest.condition};
  }
  if (readsItem(wanted) || readsPosition(wanted)) {
    return std::nullopt;
  }
  const std::optional<Sequence> value = valueForAllItems(host, wanted, context.given(rest.condition));
  if (!value || !isOneNumber(*value)) {
    return std::nullopt;
  }
  const Atom position = firstAtom(host, *value);
  const Expr isThere = compareNumbers(Op::Equal, position, rounded("floor", position)) &&
                       compareNumbers(Op::Greater, position, Atom::count(sizeOf(host, first))) &&
                       compareNumbers(Op::LessEqual, position, Atom::count(sizeOf(host, members)));
  return Member{rest.node, rest.condition && isThere};
}

Sequence filteredBy(Host& host, const Sequence& set, const XPath& predicate, bool isReversed, const Context& context) {
  if (set.size() == 1 && set.front().list != nullptr && !set.front().range && !isReversed) {
    if (std::optional<Sequence> found = filteredList(host, set.front(), predicate, context)) {
      return *found;
    }
  }
  const Sequence members = expanded(host, set);
  const XPath& wanted = wantedPosition(predicate);
  const bool wantsFirst = wanted.kind == XPath::Kind::Number && wanted.number == 1;
  if (members.size() == 1 && (isReversed ? wantsFirst : wanted.isCallOf("last"))) {
    if (const std::optional<Member> last = host.lastOf(members.front())) {
      return {*last};
    }
  }
  const auto isApproximate = [](const Member& each) { return each.range && !each.range->variable; };
  if (wantsFirst && !isReversed && llvm::any_of(members, isApproximate)) {
    return onlyFirstOf(host, members);
  }
  const std::optional<Member> later =
      members.empty() || isReversed ? std::nullopt : laterNodeAt(host, members, wanted, context);
  Sequence kept;
  for (const Member& member : members) {
    if (later && &member == &members.back()) {
      addIf(kept, *later, {});
    } else {
      addIf(kept, member, manageable(host, satisfies(host, member, members, predicate, isReversed, context)));
    }
  }
  return kept;
}

Sequence startOf(Host& host, const XPath& path, const Context& context) {
  Sequence start;
  const bool filters = !path.steps.empty() && path.steps.front().axis == "filter";
  if (!path.operands.empty()) {
    const bool takesAtoms = filters && context.isXPath2;
    start = takesAtoms ? evaluate(host, path.operands.front(), context)
                       : evaluateNodes(host, path.operands.front(), context);
  } else if (context.focus != nullptr) {
    start = {context.focus->item};
  } else if (NodePtr node = host.defaultContext()) {
    start = {{std::move(node)}};
  } else {
    host.fail(context.reached, "an expression has no context node");
  }
  if (path.text != "/") {
    return start;
  }
  return selectFromEach(
      host, nodesIn(host, start, context), context, [&](const Member& each, const Context& /*inner*/) {
        return host.startOfPath(lineageOf(each.node).front(), path.steps.empty() ? nullptr : &path.steps.front());
      });
}

bool isAnyDescent(const XPathStep& step) {
  return step.axis == "descendant-or-self" && step.test == "node" && step.predicates.empty();
}

bool isRootAlone(const Sequence& set) {
  const auto isRoot = [](const Member& each) {
    return each.node != nullptr && each.list == nullptr && !each.range && each.condition.isTrue() &&
           lineageOf(each.node).size() <= 2;
  };
  return set.size() == 1 && isRoot(set.front());
}

} // namespace

bool isPositional(const XPath& predicate) {
  static const std::set<std::string> numeric = {"+",    "-",      "*",     "div",     "mod",   "count",
                                                "sum",  "number", "floor", "ceiling", "round", "string-length",
                                                "idiv", "abs",    "min",   "max",     "avg",   "if"};
  const bool isComputed = predicate.kind == XPath::Kind::Operator || predicate.kind == XPath::Kind::Call;
  return predicate.kind == XPath::Kind::Number || predicate.kind == XPath::Kind::Variable ||
         (isComputed && numeric.contains(predicate.text)) || readsPosition(predicate);
}

Focus focusAmong(Host& host, const Member& member, const Sequence& set, bool isReversed) {
  const auto members = std::make_shared<const Sequence>(set);
  const auto position = [&host, member, members, isReversed] {
    const auto isOfItsList = [&](const Member& each) {
      return each.node != nullptr && each.node->parent == member.node->parent && each.node->name == member.node->name;
    };
    const Member last = members->empty() ? Member() : members->back();
    // Among all the items of a long list, the position is that in the list.
    if (member.node != nullptr && !isReversed && last.range && last.range->isExact && last.range->root == last.node &&
        std::ssize(*members) == last.node->skipped + 1 && llvm::all_of(*members, isOfItsList)) {
      return Atom::count(member.node->among != nullptr
                             ? ifThenElse(atMost(member.node->position, last.node->among->count()),
                                          member.node->position, Expr::number(last.node->skipped + 1))
                             : member.node->position);
    }
    return Atom::count(xml::sumOf({sizeOf(host, othersBefore(host, member, *members, isReversed)), Expr::number(1)}));
  };
  const auto last = [&host, members] {
    return Atom::count(sizeOf(host, mapToVector(*members, [&](const Member& each) { return renewed(host, each); })));
  };
  return {{.node = member.node, .atom = member.atom}, position, last};
}

Sequence filtered(Host& host, Sequence set, const XPathStep& step, const Context& context,
                  llvm::ArrayRef<XPathStep> fromRoot) {
  const bool isReversed = step.axis.starts_with("preceding") || step.axis.starts_with("ancestor");
  std::size_t applied = 0;
  for (const XPath& predicate : step.predicates) {
    set = locatedAt(predicate.place, [&] { return filteredBy(host, set, predicate, isReversed, context); });
    if (!fromRoot.empty()) {
      host.remember({fromRoot, ++applied}, set, context);
    }
  }
  return set;
}

Sequence evaluatePath(Host& host, const XPath& path, const Context& outer) {
  const auto hasPositions = [](const XPathStep& step) { return llvm::any_of(step.predicates, isPositional); };
  const Context context = llvm::any_of(path.steps, hasPositions) ? outer.with(Polarity::Either) : outer;
  Sequence current = startOf(host, path, context);
  const llvm::ArrayRef<XPathStep> fromRoot =
      isRootAlone(current) ? llvm::ArrayRef<XPathStep>(path.steps) : llvm::ArrayRef<XPathStep>();
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    const XPathStep& step = path.steps[index];
    const XPathStep* next = index + 1 < path.steps.size() ? &path.steps[index + 1] : nullptr;
    if (step.axis == "filter" || (step.axis == "self" && step.test == "node" && step.predicates.empty())) {
      current = filtered(host, current, step, context);
      continue;
    }
    const bool mayOverlap =
        !step.leadsDownOnce() && (current.size() > 1 || (!current.empty() && current[0].list != nullptr));
    current =
        selectFromEach(host, nodesIn(host, current, context), context, [&](const Member& each, const Context& inner) {
          if (isAnyDescent(step) && next != nullptr && next->leadsDownOnce()) {
            return holdersFor(host, each.node, *next, inner);
          }
          return filtered(host, followAxis(host, each.node, step, inner), step, inner, fromRoot.take_front(index + 1));
        });
    if (mayOverlap) {
      current = distinct(host, isAnyDescent(step) ? current : manageable(host, current));
    }
    if (!fromRoot.empty()) {
      host.remember({fromRoot.take_front(index + 1)}, current, context);
    }
  }
  return current;
}

} // namespace lowerc::xpath
