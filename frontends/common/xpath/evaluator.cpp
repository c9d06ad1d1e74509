#include "frontends/common/xpath/evaluator.h"

#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace lowerc::xpath {

using namespace ir;
using xml::XPath;
using Type = Atom::Type;

namespace {

Sequence booleanValue(const Expr& holds) {
  return sequenceOf(Atom::boolean(holds));
}

bool isCall(const XPath& expr, const std::string& name) {
  return expr.isCallOf(name) && expr.operands.size() == 1;
}

/// Whether it plainly is a set of nodes, a string or a number, so that no set is taken as a truth value beside it.
bool isNoTruthValue(const Host& host, const XPath& expr, const Context& context) {
  static const std::set<std::string> others = {
      "+",     "-",       "*",      "div",           "mod",    "|",         "sum",
      "count", "number",  "string", "string-length", "concat", "substring", "normalize-space",
      "floor", "ceiling", "round"};
  if (expr.kind == XPath::Kind::Variable) {
    return context.find(expr.text) != nullptr || !host.mayBeTruthValue(expr);
  }
  return (expr.kind != XPath::Kind::Call && expr.kind != XPath::Kind::Operator) || others.contains(expr.text);
}

/// Comparing a count with a small constant needs only the first items, and a length with zero only the empty string.
std::optional<Expr> comparisonOfSize(Host& host, Op op, const XPath& size, const XPath& bound, const Context& context) {
  constexpr std::int64_t highest = 3;
  const std::int64_t limit = bound.kind == XPath::Kind::Number ? bound.number.toInt64().value_or(-1) : -1;
  if (limit < 0 || limit > highest || host.hasTypedNodes()) {
    return std::nullopt;
  }
  const auto holdsFor = [&](std::int64_t value) { return Expr::apply(op, {Expr::number(value), Expr::number(limit)}); };
  if (isCall(size, "string-length") && limit <= 1 && holdsFor(1) == holdsFor(2)) {
    const Atom text = toString(host, singleAtom(host, evaluate(host, size.operands[0], context), context));
    return ifThenElse(toBoolean(host, text), holdsFor(1), holdsFor(0));
  }
  if (!isCall(size, "count")) {
    return std::nullopt;
  }
  const Sequence items = countedItems(host, evaluate(host, size.operands[0], context), context);
  const int count = static_cast<int>(limit);
  const bool tellsMore = holdsFor(limit) != holdsFor(limit + 1);
  const bool tellsFewer = holdsFor(limit) != holdsFor(limit - 1);
  Expr fromLimit = holdsFor(limit);
  if (tellsMore) {
    fromLimit = ifThenElse(hasAtLeast(host, items, count + 1), holdsFor(limit + 1), fromLimit);
  }
  return tellsFewer ? ifThenElse(hasAtLeast(host, items, count), fromLimit, holdsFor(limit - 1)) : fromLimit;
}

using Operands = std::vector<std::pair<Member, Atom>>;

/// In XPath 1.0, nodes beside a truth value are one themselves, unless their type is boolean.
Operands operandsOf(Host& host, const Sequence& own, const Sequence& other, const Context& context) {
  const Atom* beside = soleAtom(other);
  const bool isBesideTruth = beside != nullptr && beside->is(Type::Boolean) && soleAtom(own) == nullptr;
  const auto isBoolean = [&](const Member& each) {
    return each.node != nullptr && !each.node->tree->mayHaveElements() && atomOf(host, each).is(Type::Boolean);
  };
  if (isBesideTruth && (host.hasTypedNodes() ? llvm::none_of(expanded(host, own), isBoolean) : !context.isXPath2)) {
    return {{Member(), Atom::boolean(truthOf(host, own))}};
  }
  return mapToVector(expanded(host, own), [&](const Member& each) { return std::pair(each, atomOf(host, each)); });
}

Sequence valueComparison(Host& host, Op op, const XPath& expr, const Context& context) {
  const Sequence left = evaluate(host, expr.operands[0], context.with(Polarity::Either));
  const Sequence right = evaluate(host, expr.operands[1], context.with(Polarity::Either));
  const Expr hasBoth = isNonEmpty(left) && isNonEmpty(right);
  if (hasBoth.isFalse()) {
    return {};
  }
  const Atom one = singleAtom(host, left, context);
  const Expr holds = compareAtoms(host, op, one, singleAtom(host, right, context), context.given(hasBoth), true);
  return {{.condition = hasBoth, .atom = Atom::boolean(holds)}};
}

Sequence nodeComparison(Host& host, const XPath& expr, const Context& context) {
  const Sequence left = expanded(host, evaluateNodes(host, expr.operands[0], context));
  const Sequence right = expanded(host, evaluateNodes(host, expr.operands[1], context));
  host.fail(context.reached && (hasAtLeast(host, left, 2) || hasAtLeast(host, right, 2)), "one node is needed");
  std::vector<Expr> ways;
  for (const Member& one : left) {
    for (const Member& other : right) {
      const Expr holds = expr.text == "is"   ? isSame(host, one.node, other.node)
                         : expr.text == "<<" ? precedes(host, one.node, other.node)
                                             : precedes(host, other.node, one.node);
      ways.push_back(some(one, some(other, holds)));
    }
  }
  return booleanValue(anyOf(ways));
}

Sequence connective(Host& host, const XPath& expr, Context context) {
  std::vector<Expr> parts;
  for (const XPath& operand : expr.operands) {
    parts.push_back(evaluateCondition(host, operand, context));
    context = context.given(expr.text == "and" ? parts.back() : !parts.back());
  }
  return booleanValue(expr.text == "and" ? allOf(parts) : anyOf(parts));
}

Sequence conditional(Host& host, const XPath& expr, const Context& context) {
  const Expr condition = evaluateCondition(host, expr.operands[0], context.with(Polarity::Either));
  const Sequence then = evaluate(host, expr.operands[1], context.given(condition));
  const Sequence otherwise = evaluate(host, expr.operands[2], context.given(!condition));
  const Atom* one = soleAtom(then);
  const Atom* other = soleAtom(otherwise);
  if (one != nullptr && other != nullptr && one->type == other->type &&
      (one->precision == Atom::Precision::Double) == (other->precision == Atom::Precision::Double)) {
    return sequenceOf(eitherAtom(host, condition, *one, *other));
  }
  Sequence found;
  for (const auto& [members, holds] : {std::pair(&then, condition), std::pair(&otherwise, !condition)}) {
    for (Member each : *members) {
      // The condition is the same for all that a range stands for, so their number stays known.
      each.condition = holds && each.condition;
      addIf(found, each, {});
    }
  }
  return found;
}

Sequence setOperation(Host& host, const XPath& expr, const Context& context) {
  Sequence found;
  if (expr.text == "|") {
    for (const XPath& each : expr.operands) {
      llvm::append_range(found, evaluateNodes(host, each, context));
    }
    return distinct(host, found);
  }
  const Sequence left = expanded(host, evaluateNodes(host, expr.operands[0], context.with(Polarity::Either)));
  const Sequence right = expanded(host, evaluateNodes(host, expr.operands[1], context.with(Polarity::Either)));
  for (const Member& member : left) {
    std::vector<Expr> ways;
    for (const Member& each : right) {
      const Member other = renewed(host, each);
      ways.push_back(some(other, isSame(host, member.node, other.node)));
    }
    addIf(found, member, expr.text == "intersect" ? anyOf(ways) : !anyOf(ways));
  }
  return found;
}

Context bound(const Context& context, const std::string& variable, const Member& member) {
  const Member item{.node = member.node, .atom = member.atom};
  return context.binding(variable, [item](const Context& /*use*/) { return Sequence{item}; });
}

Sequence quantified(Host& host, const XPath& expr, const Context& context) {
  const auto domain = [&](const Context& own) { return evaluate(host, expr.operands[0], own); };
  const auto body = [&](const Context& own) { return evaluateCondition(host, expr.operands[1], own); };
  return booleanValue(quantify(host, expr.text == "every", expr.function.local, context, domain, body));
}

Sequence mapped(Host& host, const XPath& expr, const Context& context) {
  const Sequence domain = expanded(host, evaluate(host, expr.operands[0], context));
  const Selection select = [&](const Member& item, const Context& inner) {
    return evaluate(host, expr.operands[1],
                    expr.text == "for" ? bound(inner, expr.function.local, item)
                                       : inner.focusedOn(focusAmong(host, item, domain)));
  };
  Sequence found = selectFromEach(host, domain, context, select, true);
  const auto isNode = [](const Member& each) { return each.node != nullptr; };
  if (expr.text == "for" || !llvm::all_of(found, isNode)) {
    return found;
  }
  Sequence nodes = distinct(host, found);
  for (Member& each : nodes) {
    if (each.range && !liesInRange(each)) {
      each.range->restrict();
    }
  }
  return nodes;
}

Sequence integerRange(Host& host, const XPath& expr, const Context& context) {
  const auto end = [&](const XPath& operand) {
    return rounded("floor", castToDouble(host, singleAtom(host, evaluate(host, operand, context), context), context));
  };
  const Atom first = end(expr.operands[0]);
  const Atom last = end(expr.operands[1]);
  const Expr size = xml::sumOf({last.value, negated(first).value, Expr::number(1)});
  constexpr int mostWritten = 64;
  const bool isShort = size.isConstant() && size.value().number() <= mostWritten;
  const int own = isShort ? mostWritten : std::min(host.width(), mostWritten);
  const Expr hasEnds = first.isKnown && last.isKnown;
  Sequence found;
  for (int index = 0; index < own; ++index) {
    addIf(found, {.atom = Atom::count(xml::sumOf({first.value, Expr::number(index)}))},
          hasEnds && xml::isAtLeast(size, index + 1));
  }
  if (!isShort) {
    const Range rest{nullptr, std::nullopt, [size, own] { return xml::sumOf({size, Expr::number(-own)}); }, true};
    const Expr any = host.laterItems().between(xml::sumOf({first.value, Expr::number(own)}), last.value);
    found.push_back({nullptr, hasEnds && xml::isAtLeast(size, own + 1), rest, nullptr, Atom::count(any)});
  }
  return found;
}

Sequence arithmetic(Host& host, const XPath& expr, const Context& outer) {
  const Context context = outer.with(Polarity::Either);
  std::vector<Atom> operands;
  Expr hasAll;
  for (const XPath& operand : expr.operands) {
    const Sequence value = evaluate(host, operand, context);
    hasAll = hasAll && (host.isStrict(context) ? isNonEmpty(value) : Expr());
    operands.push_back(singleAtom(host, value, context));
  }
  if (operands.front().calendarType != nullptr || operands.back().calendarType != nullptr) {
    return atomIf(calculateInCalendar(host, expr.text, operands.front(), operands.back(), context), hasAll);
  }
  for (Atom& operand : operands) {
    operand = numberForArithmetic(host, operand, context.given(hasAll));
  }
  const Atom& first = operands.front();
  const Atom number = operands.size() == 2 ? calculate(host, expr.text, first, operands.back(), context.given(hasAll))
                      : expr.text == "-"   ? negated(first)
                                           : first;
  return atomIf(number, hasAll);
}

Sequence operation(Host& host, const XPath& expr, const Context& context) {
  using Evaluation = Sequence (*)(Host&, const XPath&, const Context&);
  static const std::map<std::string, Evaluation> evaluations = {{"if", conditional},
                                                                {"|", setOperation},
                                                                {"intersect", setOperation},
                                                                {"except", setOperation},
                                                                {"some", quantified},
                                                                {"every", quantified},
                                                                {"for", mapped},
                                                                {"/", mapped},
                                                                {"to", integerRange},
                                                                {"is", nodeComparison},
                                                                {"<<", nodeComparison},
                                                                {">>", nodeComparison},
                                                                {"castable", isCastable},
                                                                {"castable?", isCastable}};
  static const std::map<std::string, Op> valueComparisons = {{"eq", Op::Equal},   {"ne", Op::NotEqual},
                                                             {"lt", Op::Less},    {"le", Op::LessEqual},
                                                             {"gt", Op::Greater}, {"ge", Op::GreaterEqual}};
  if (const auto found = evaluations.find(expr.text); found != evaluations.end()) {
    return found->second(host, expr, context);
  }
  if (expr.text == "and" || expr.text == "or") {
    return connective(host, expr, context);
  }
  if (const std::optional<Op> op = operatorSpelled(expr.text, Op::Equal, Op::GreaterEqual)) {
    return booleanValue(evaluateComparison(host, *op, expr.operands[0], expr.operands[1], context));
  }
  if (const auto found = valueComparisons.find(expr.text); found != valueComparisons.end()) {
    if (host.hasTypedNodes()) {
      return booleanValue(evaluateComparison(host, found->second, expr.operands[0], expr.operands[1], context));
    }
    return valueComparison(host, found->second, expr, context);
  }
  if (expr.text == ",") {
    Sequence items;
    for (const XPath& each : expr.operands) {
      llvm::append_range(items, evaluate(host, each, context));
    }
    return items;
  }
  return arithmetic(host, expr, context);
}

void markDoubles(Sequence& value) {
  for (Member& member : value) {
    if (std::optional<Atom>& atom = member.atom; atom && atom->is(Type::Number)) {
      atom->isDoubleOfXPath2 = Expr::boolean(atom->precision == Atom::Precision::Double);
    }
  }
}

} // namespace

Sequence evaluate(Host& host, const XPath& expr, const Context& context) {
  constexpr int mostEvaluations = 500'000;
  if (++host.evaluations > mostEvaluations) {
    throw Error(code::limit, expr.place,
                "with its quantifiers, predicates and variables written out, this has more than " +
                    std::to_string(mostEvaluations) + " parts");
  }
  const llvm::SaveAndRestore<Place> place(host.place, expr.place);
  Sequence value = locatedAt(expr.place, [&]() -> Sequence {
    switch (expr.kind) {
    case XPath::Kind::Literal:
      return sequenceOf(stringConstant(expr.text));
    case XPath::Kind::Number:
      return sequenceOf(numberLiteral(expr, context));
    case XPath::Kind::Local:
    case XPath::Kind::Variable: {
      const Binding* binding = context.find(expr.text);
      return binding != nullptr ? binding->value(context) : host.variable(expr, context);
    }
    case XPath::Kind::Call:
      return evaluateCall(host, expr, context);
    case XPath::Kind::Operator:
      return operation(host, expr, context);
    case XPath::Kind::Path:
      break;
    }
    return evaluatePath(host, expr, context);
  });
  if (host.isStrict(context)) {
    markDoubles(value);
  }
  return value;
}

Expr evaluateCondition(Host& host, const XPath& expr, const Context& context) {
  return conditionOf(host, evaluate(host, expr, context), context);
}

Sequence evaluateNodes(Host& host, const XPath& expr, const Context& context) {
  const Sequence value = evaluate(host, expr, context);
  const llvm::SaveAndRestore<Place> place(host.place, expr.place);
  return nodesIn(host, value, context);
}

Expr quantify(Host& host, bool isUniversal, const std::string& variable, const Context& context,
              const std::function<Sequence(const Context&)>& domain, const std::function<Expr(const Context&)>& body) {
  const Context ofDomain = isUniversal ? context.negated() : context;
  const Sequence members = expanded(host, domain(ofDomain));
  std::vector<Expr> cases;
  for (const Member& member : members) {
    const Expr holds = body(bound(ofDomain.within(member, members).with(context.polarity), variable, member));
    cases.push_back(isUniversal ? every(member, holds) : some(member, holds));
  }
  return isUniversal ? allOf(cases) : anyOf(cases);
}

Expr evaluateComparison(Host& host, Op op, const XPath& left, const XPath& right, const Context& context) {
  if (const std::optional<Expr> ofSize = comparisonOfSize(host, op, left, right, context)) {
    return *ofSize;
  }
  if (const std::optional<Expr> ofSize = comparisonOfSize(host, mirrored(op), right, left, context)) {
    return *ofSize;
  }
  const bool isMonotone = isNoTruthValue(host, left, context) && isNoTruthValue(host, right, context);
  const Context inner = isMonotone ? context : context.with(Polarity::Either);
  const Sequence first = evaluate(host, left, inner);
  const Sequence second = evaluate(host, right, inner);
  const Operands lefts = operandsOf(host, first, second, context);
  const Operands rights = operandsOf(host, second, first, context);
  std::vector<Expr> ways;
  for (const auto& [one, oneValue] : lefts) {
    for (const auto& [other, otherValue] : rights) {
      const Context pair = context.given(one.condition && other.condition);
      ways.push_back(some(one, some(other, compareAtoms(host, op, oneValue, otherValue, pair))));
    }
  }
  return anyOf(ways);
}

Expr truthOf(Host& host, const Sequence& value) {
  return anyOf(mapToVector(value, [&](const Member& member) {
    return member.atom ? some(member, toBoolean(host, *member.atom)) : isNonEmpty({member});
  }));
}

Expr conditionOf(Host& host, const Sequence& value, const Context& context) {
  const auto isAtom = [](const Member& each) { return each.atom.has_value(); };
  if (!host.isStrict(context) || llvm::none_of(value, isAtom)) {
    return truthOf(host, value);
  }
  const Expr areSeveral = hasAtLeast(host, value, 2);
  Expr hasNoEarlierNode;
  for (const Member& member : value) {
    const std::optional<Atom>& atom = member.atom;
    if (!atom) {
      hasNoEarlierNode = hasNoEarlierNode && !isNonEmpty({member});
    } else if (atom->calendarType != nullptr || !areSeveral.isFalse()) {
      const Expr fails =
          hasNoEarlierNode && isNonEmpty({member}) && (atom->calendarType != nullptr ? Expr() : areSeveral);
      raiseTypeError(host, context.given(fails), "XPath 2.0 takes neither several values nor a date as a condition",
                     atom->mayBeNodes || (atom->calendarType != nullptr && atom->hasUncertainType));
    }
  }
  return truthOf(host, value);
}

Atom atomOf(Host& host, const Member& member) {
  return member.atom ? *member.atom : host.valueOf(member.node);
}

Atom firstAtom(Host& host, const Sequence& value) {
  if (const Atom* only = soleAtom(value)) {
    return *only;
  }
  const Sequence candidates = candidatesForFirst(host, value);
  if (candidates.empty()) {
    Atom nothing = stringConstant("");
    nothing.isKnown = Expr::boolean(false);
    nothing.isOfNode = true;
    return nothing;
  }
  Atom first = atomOf(host, candidates.back());
  for (const Member& member : llvm::drop_begin(llvm::reverse(candidates))) {
    first = eitherAtom(host, member.condition, atomOf(host, member), first);
  }
  const Expr isThere = isNonEmpty(value);
  first.isKnown = isThere && first.isKnown;
  first.isOfNode = first.isOfNode || (!first.is(Type::String) && !isThere.isTrue());
  return first;
}

Atom singleAtom(Host& host, const Sequence& value, const Context& context) {
  if (host.isStrict(context)) {
    host.fail(context.reached && hasAtLeast(host, value, 2), "XPath 2.0 takes one item here, and there are several");
  }
  return firstAtom(host, value);
}

Sequence nodesIn(Host& host, const Sequence& value, const Context& context) {
  Sequence nodes;
  for (const Member& member : value) {
    if (!member.atom) {
      nodes.push_back(member);
    } else if (member.atom->mayBeNodes) {
      const xml::Unknown& unknown = member.atom->whyUnknown;
      const xml::Approximator approximate =
          unknown.why.empty() ? host.approximator("what lies within an opaque value") : host.approximator(unknown);
      addIf(nodes, unknownNodesIn(documentOf(xml::unknownTree(approximate), &member), approximate), member.condition);
    } else {
      host.fail(context.reached && member.condition, "nodes are needed");
    }
  }
  return nodes;
}

} // namespace lowerc::xpath
