// The functions on nodes and on sequences.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

Sequence countItems(const Call& call) {
  return sequenceOf(Atom::count(sizeOf(call.host, countedItems(call.host, call.arguments.front(), call.context))));
}

Sequence testEmptiness(const Call& call) {
  const Context ofItems = call.context.inXPath2();
  const Expr isThere = isNonEmpty(countedItems(call.host, call.arguments.front(), ofItems));
  return sequenceOf(Atom::boolean(call.name() == "exists" ? isThere : !isThere));
}

/// What the items of a long list add up to after the first: at least any one of them, unless some can be negative.
Atom sumOfRange(Host& host, const Member& member, const Atom& item) {
  Atom sum = item;
  const xml::Lexical text = member.node != nullptr ? member.node->tree->text(xml::Use::Number) : xml::Lexical();
  const auto excludesNegatives = [](const std::pair<Op, Number>& bound) {
    return xml::isLowerBound(bound.first) && bound.second >= 0;
  };
  sum.value =
      host.laterItems()(item.size < Atom::anySize || item.value.sort().isWhole() ? Sort::integer() : Sort::decimal());
  if (text.type != nullptr && llvm::any_of(text.type->bounds, excludesNegatives)) {
    sum.value = ifThenElse(atLeast(sum.value, item.value), sum.value, item.value);
  }
  sum.size = Atom::anySize;
  return sum;
}

/// That some term of a sum meets the condition. Over a history, a running count tells that.
Expr hasTerm(Host& host, const Member& member, const Expr& condition) {
  Expr isSuch = member.condition && condition;
  if (!member.range || isSuch.isFalse()) {
    return isSuch;
  }
  const Expr count = host.sumOver(member, oneIf(isSuch));
  return Expr::apply(Op::Greater, {count, Expr::number(0)});
}

Atom sumOfItems(const Call& call, const Sequence& items) {
  Host& host = call.host;
  Atom total = constantNumber(Atom::count(Expr::number(0)));
  std::vector<Expr> exactTerms;
  Expr hasPlusInfinity = Expr::boolean(false);
  Expr hasMinusInfinity = Expr::boolean(false);
  for (const Member& member : items) {
    const Context inner = call.context.given(member.condition);
    Atom term = numberForArithmetic(host, atomOf(host, member), inner);
    if (host.hasTypedNodes()) {
      const Expr isPositive = Expr::apply(Op::Greater, {term.value, Expr::number(0)});
      total.isKnown = total.isKnown && !hasTerm(host, member, !term.isKnown);
      hasPlusInfinity = hasPlusInfinity || hasTerm(host, member, term.isInfinite && isPositive);
      hasMinusInfinity = hasMinusInfinity || hasTerm(host, member, term.isInfinite && !isPositive);
      const Expr own = ifThenElse(member.condition, term.value, Expr::number(0));
      exactTerms.push_back(member.range ? host.sumOver(member, own) : own);
      continue;
    }
    term = eitherAtom(host, member.condition, member.range ? sumOfRange(host, member, term) : term,
                      constantNumber(Atom::count(Expr::number(0))));
    total = &member == items.data() ? term : calculate(host, "+", total, term, call.context);
  }
  if (host.hasTypedNodes()) {
    total = {.type = Atom::Type::Number,
             .value = ifThenElse(hasPlusInfinity, Expr::number(1),
                                 ifThenElse(hasMinusInfinity, Expr::number(-1), xml::sumOf(exactTerms))),
             .isKnown = total.isKnown && !(hasPlusInfinity && hasMinusInfinity),
             .isInfinite = hasPlusInfinity || hasMinusInfinity,
             .precision = Atom::Precision::Exact};
  }
  return total;
}

Sequence sumItems(const Call& call) {
  const Sequence all = countedItems(call.host, call.arguments.front(), call.context);
  const Atom sum = sumOfItems(call, expanded(call.host, all));
  if (call.name() == "sum") {
    return sequenceOf(sum);
  }
  const Expr isThere = isNonEmpty(all);
  return atomIf(calculate(call.host, "div", sum, Atom::count(sizeOf(call.host, all)), call.context.given(isThere)),
                isThere);
}

/// The approximate values of a range can pick its least or greatest member.
Sequence extreme(const Call& call) {
  Host& host = call.host;
  const Sequence items = expanded(host, call.arguments.front());
  const auto isOrderedOtherwise = [](const Member& each) {
    return (each.atom && !each.atom->is(Atom::Type::Number) && !each.atom->isOfNode) || each.isQuantified();
  };
  constexpr std::size_t mostItems = 12;
  if (items.size() > mostItems || llvm::any_of(items, isOrderedOtherwise)) {
    return atomIf({.whyUnknown = call.approximator().unknown}, isNonEmpty(items));
  }
  std::vector<Atom> numbers;
  Expr areKnown;
  for (const Member& member : items) {
    numbers.push_back(numberForArithmetic(host, atomOf(host, member), call.context.given(member.condition)));
    areKnown = areKnown && every(member, numbers.back().isKnown);
  }
  std::optional<Atom> best;
  for (std::size_t index = items.size(); index-- > 0;) {
    Expr isBest = items[index].condition;
    for (std::size_t later = index + 1; later < items.size(); ++later) {
      const Op op = call.name() == "min" ? Op::LessEqual : Op::GreaterEqual;
      isBest = isBest && every(items[later], compareNumbers(op, numbers[index], numbers[later]));
    }
    best = best ? eitherAtom(host, isBest, numbers[index], *best) : numbers[index];
  }
  if (!best) {
    return {};
  }
  best->isKnown = areKnown;
  return atomIf(*best, isNonEmpty(items));
}

Expr partOfName(const Call& call, const NodePtr& node) {
  if (node->is(Node::Kind::Document) || node->is(Node::Kind::Text)) {
    return Expr::string("");
  }
  if (node->name.local.ends_with('*')) {
    return call.host.approximator("the name of a node that a wildcard of the schema allows")(Sort::string());
  }
  const bool wantsSpace = call.name() == "namespace-uri";
  Expr own =
      Expr::string(wantsSpace ? node->name.space : node->name.local.substr(node->is(Node::Kind::Attribute) ? 1 : 0));
  if (call.host.hasTypedNodes()) {
    return own;
  }
  if (const xml::ListPtr substitute =
          node->parent->is(Node::Kind::Document) ? node->tree->list(xml::names::substitute) : xml::noItems();
      substitute->most() > 0) {
    const Expr other = xml::asString(substitute->item(1)->text(xml::Use::Spelling).value);
    const Expr inBraces = Expr::apply(Op::SubstringBefore, {other, Expr::string("}")});
    const Expr part = wantsSpace ? Expr::apply(Op::SubstringAfter, {inBraces, Expr::string("{")})
                                 : ifThenElse(xml::isEmptyText(inBraces), other,
                                              Expr::apply(Op::SubstringAfter, {other, Expr::string("}")}));
    own = ifThenElse(substitute->has(1), part, own);
  }
  if (call.name() == "name" && !node->name.space.empty()) {
    const xml::Approximator approximate = call.host.approximator("the prefix of a name");
    const Expr prefixed =
        Expr::apply(Op::Concat, {approximate(Sort::string()), Expr::apply(Op::Concat, {Expr::string(":"), own})});
    return ifThenElse(approximate(), own, prefixed);
  }
  return own;
}

Sequence nameOfNode(const Call& call) {
  Expr name = Expr::string("");
  const Sequence candidates = candidatesForFirst(call.host, nodesIn(call.host, call.arguments.front(), call.context));
  for (const Member& member : llvm::reverse(candidates)) {
    name = ifThenElse(member.condition, partOfName(call, member.node), name);
  }
  return sequenceOf(name.isConstant() ? stringConstant(name.value().string()) : Atom::string(xml::Lexical{name}));
}

Sequence atomised(const Call& call) {
  Sequence atoms = expanded(call.host, call.arguments.front());
  for (Member& each : atoms) {
    each.atom = atomOf(call.host, each);
    each.node = nullptr;
  }
  return atoms;
}

Sequence checkedNumberOfItems(const Call& call) {
  const Sequence& items = call.arguments.front();
  const Expr isTooFew = call.name() == "zero-or-one" ? Expr::boolean(false) : !isNonEmpty(items);
  const Expr isTooMany = call.name() == "one-or-more" ? Expr::boolean(false) : hasAtLeast(call.host, items, 2);
  call.host.fail(call.context.reached && (isTooFew || isTooMany),
                 inQuotes(call.name()) + " is given another number of items");
  return items;
}

Sequence distinctValues(const Call& call) {
  const Context inXPath2 = call.context.inXPath2();
  const Sequence atoms = atomised(call);
  Sequence found;
  for (std::size_t index = 0; index < atoms.size(); ++index) {
    const Member& member = atoms[index];
    Expr isNew;
    for (const Member& earlier : llvm::ArrayRef<Member>(atoms).take_front(index)) {
      const Atom one = atomOf(call.host, earlier);
      const Atom other = atomOf(call.host, member);
      if (one.type == other.type) {
        isNew = isNew && !some(earlier, compareAtoms(call.host, Op::Equal, one, other, inXPath2));
      }
    }
    // Items of one range may equal one another, so their number is no longer known.
    addIf(found, member, member.range ? isNew && call.host.laterItems()() : isNew);
  }
  return found;
}

Sequence rootOfNode(const Call& call) {
  const auto select = [](const Member& each, const Context& /*inner*/) {
    return Sequence{{lineageOf(each.node).front()}};
  };
  return distinct(call.host, selectFromEach(call.host, nodesIn(call.host, call.arguments.front(), call.context),
                                            call.context, select));
}

} // namespace

const Functions& sequenceFunctions() {
  static const Functions functions = {{"count", {1, 1, countItems}},
                                      {"sum", {1, 1, sumItems}},
                                      {"avg", {1, 1, sumItems}},
                                      {"min", {1, 1, extreme}},
                                      {"max", {1, 1, extreme}},
                                      {"exists", {1, 1, testEmptiness}},
                                      {"empty", {1, 1, testEmptiness}},
                                      {"name", {0, 1, nameOfNode}},
                                      {"local-name", {0, 1, nameOfNode}},
                                      {"namespace-uri", {0, 1, nameOfNode}},
                                      {"data", {1, 1, atomised}},
                                      {"distinct-values", {1, 1, distinctValues}},
                                      {"root", {0, 1, rootOfNode}},
                                      {"zero-or-one", {1, 1, checkedNumberOfItems}},
                                      {"one-or-more", {1, 1, checkedNumberOfItems}},
                                      {"exactly-one", {1, 1, checkedNumberOfItems}}};
  return functions;
}

} // namespace lowerc::xpath
