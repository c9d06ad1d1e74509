// Comparing two atoms: section 3.4 of XPath 1.0, and section 3.5 of XPath 2.0.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"

namespace lowerc::xpath {

using namespace ir;
using xml::Use;
using Type = Atom::Type;

namespace {

bool isEmptyLiteral(const Atom& atom) {
  return !atom.isOfNode && constantOf(atom) == "";
}

/// A literal that is compared with a node of the type boolean, or with a date, is read as one.
Atom adaptedTo(const Atom& atom, const Atom& other) {
  const std::optional<std::string> text = atom.isOfNode ? std::nullopt : constantOf(atom);
  if (!text || (!other.is(Type::Moment) && !(other.is(Type::Boolean) && other.isOfNode))) {
    return atom;
  }
  const xml::Domain domain = other.is(Type::Moment) ? other.domain : xml::Domain::Truth;
  if (const std::optional<Value> value = xml::parseValue(domain, *text)) {
    return {.type = other.type, .value = Expr::constant(*value), .isOfNode = true, .domain = other.domain};
  }
  if (other.is(Type::Moment) && !text->empty()) {
    throw Error(code::sortMismatch, {},
                inQuotes(*text) + " is compared with a date or time; write it like " +
                    inQuotes(xml::spellValue(domain, Number(0))));
  }
  return atom;
}

Expr areSameStrings(Host& host, const Atom& left, const Atom& right) {
  if (isEmptyLiteral(left) || isEmptyLiteral(right)) {
    const Atom& other = isEmptyLiteral(left) ? right : left;
    return other.is(Type::String) ? !toBoolean(host, other) : Expr::boolean(other.isOfNode) && !other.isKnown;
  }
  if (left.is(Type::String) && right.is(Type::String) && (left.isKnown && right.isKnown).isTrue()) {
    const Expr one = left.read(Use::Spelling).value;
    const Expr other = right.read(Use::Spelling).value;
    if (one.sort() == other.sort() || (!one.sort().is(Sort::Kind::Enum) && !other.sort().is(Sort::Kind::Enum))) {
      return xml::sameText(one, other);
    }
  }
  return byCases(host, left, [&](const Expr& one) {
    return byCases(host, right, [&](const Expr& other) { return equal(one, other); });
  });
}

Expr compareStrings(Host& host, Op op, const Atom& left, const Atom& right) {
  if (isEquality(op)) {
    return op == Op::Equal ? areSameStrings(host, left, right) : !areSameStrings(host, left, right);
  }
  const Expr one = spellingOf(host, left);
  const Expr other = spellingOf(host, right);
  const bool isUpwards = op == Op::Less || op == Op::GreaterEqual;
  const Expr isStrict = Expr::apply(Op::SortsBefore, {isUpwards ? one : other, isUpwards ? other : one});
  return op == Op::Less || op == Op::Greater ? isStrict : !isStrict;
}

Expr compareKnown(Op op, const Atom& left, const Atom& right) {
  const Expr holds =
      left.isKnown && right.isKnown && Expr::apply(op == Op::NotEqual ? Op::Equal : op, {left.value, right.value});
  return op == Op::NotEqual ? !holds : holds;
}

void refuseOrderOfWords(Host& host, const Atom& atom, const Context& context) {
  const std::optional<std::string> text = atom.isOfNode ? std::nullopt : constantOf(atom);
  if (text && toNumber(host, atom, context).isKnown.isFalse()) {
    throw Error(code::sortMismatch, {},
                "only numbers, dates and times have an order, and " + inQuotes(*text) +
                    " is not compared with a date or time");
  }
}

Expr compareInXPath1(Host& host, Op op, const Atom& left, const Atom& right, const Context& context) {
  const auto either = [&](const auto& test) { return test(left) || test(right); };
  if (left.type == right.type && left.domain == right.domain &&
      (left.is(Type::Moment) || (left.is(Type::Boolean) && isEquality(op)))) {
    return compareKnown(op, left, right);
  }
  if (isEquality(op) && either([](const Atom& each) { return each.is(Type::Boolean) && !each.isOfNode; })) {
    const Expr one = toBoolean(host, left);
    return Expr::apply(op, {one, toBoolean(host, right)});
  }
  const bool hasNumber = either([](const Atom& each) { return each.is(Type::Number) || each.is(Type::Moment); });
  const bool testsNil = (isEmptyLiteral(left) && right.isOfNode) || (isEmptyLiteral(right) && left.isOfNode);
  if (isEquality(op) && (!hasNumber || testsNil)) {
    return compareStrings(host, op, left, right);
  }
  if (!isEquality(op) && host.hasTypedNodes()) {
    refuseOrderOfWords(host, left, context);
    refuseOrderOfWords(host, right, context);
  }
  const Atom one = toNumber(host, left, context);
  return compareNumbers(op, one, toNumber(host, right, context));
}

/// A general comparison casts the text of a node to the type of the other side.
Atom castFor(Host& host, const Atom& atom, const Atom& other, const Context& context, bool isOfValues) {
  if (!atom.is(Type::String) || other.is(Type::String)) {
    return atom;
  }
  if (isOfValues || !atom.isOfNode) {
    raiseTypeError(host, context, "XPath 2.0 compares a string only with a string",
                   atom.hasUncertainType || other.hasUncertainType);
  }
  return other.is(Type::Boolean) ? castToBoolean(host, atom, context) : castToDouble(host, atom, context);
}

Expr compareInXPath2(Host& host, Op op, const Atom& left, const Atom& right, const Context& context, bool isOfValues) {
  if (left.calendarType != nullptr || right.calendarType != nullptr) {
    return compareInCalendar(host, op, left, right, context);
  }
  const Atom one = castFor(host, left, right, context, isOfValues);
  const Atom other = castFor(host, right, left, context, isOfValues);
  if (one.is(Type::String)) {
    return compareStrings(host, op, one, other);
  }
  if (one.type != other.type) {
    raiseTypeError(host, context, "XPath 2.0 compares no number with a truth value",
                   left.hasUncertainType || right.hasUncertainType);
  }
  return compareInXPath1(host, op, one, other, context);
}

} // namespace

Expr compareAtoms(Host& host, Op op, const Atom& left, const Atom& right, const Context& context, bool isOfValues) {
  if (left.is(Type::Unknown) || right.is(Type::Unknown)) {
    return toBoolean(host, left.is(Type::Unknown) ? left : right);
  }
  if (host.isStrict(context)) {
    return compareInXPath2(host, op, left, right, context, isOfValues);
  }
  return compareInXPath1(host, op, adaptedTo(left, right), adaptedTo(right, left), context);
}

} // namespace lowerc::xpath
