// XPath 2.0's constructor functions, such as `xs:int(...)`, and `castable as`.
#include "frontends/common/xml/library.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "frontends/common/xsd/validity.h"
#include "ir/build/expressions.h"

namespace lowerc::xpath {

using namespace ir;
using Base = xml::SimpleType::Base;

namespace {

bool isKindOfDuration(const xml::QName& name) {
  return name.local == "dayTimeDuration" || name.local == "yearMonthDuration";
}

/// Null if the name is that of no built-in type. Engines declare the prefixes `xs` and `xsd` themselves.
const xml::SimpleType* typeCalled(const xml::QName& name) {
  const bool isBuiltIn = xml::isSchemaNamespace(name.space) || name.space == "xs:" || name.space == "xsd:" ||
                         name.space == "xdt:" || name.space.ends_with("xpath-datatypes");
  const std::string local = isKindOfDuration(name) ? "duration" : name.local == "untypedAtomic" ? "string" : name.local;
  return isBuiltIn && xml::builtInType(local) ? &builtInCalled(local) : nullptr;
}

/// That the text of a duration has only the parts that the type of this name allows.
Expr hasAllowedParts(Host& host, const Atom& text, const xml::QName& name) {
  if (!isKindOfDuration(name)) {
    return {};
  }
  const std::string form = name.local == "dayTimeDuration" ? "[^YMT]*(T.*)?" : "[^DT]*";
  return byCases(host, text, [&](const Expr& each) { return matchesRegex(each, form); });
}

Expr isValidAs(Host& host, const Atom& text, const xml::SimpleType& type) {
  const xml::Use use = type.base == Base::Integer ? xml::Use::Spelling : xml::Use::TypedValue;
  const xml::Lexical known = text.read(xml::Use::TypedValue);
  if (Expr isValid = xml::isValidText(known, type, host.place, host.choices()); isValid.isTrue()) {
    return isValid;
  }
  return xml::isValidText(text.read(use), type, host.place, host.choices());
}

Atom castToNumber(const Call& call, const Atom& atom, const xml::SimpleType& type) {
  Host& host = call.host;
  Atom number = toNumber(host, atom, call.context);
  if (atom.is(Atom::Type::String)) {
    host.fail(call.context.reached && atom.isKnown && !isValidAs(host, atom, type),
              "a text that is no xsd:" + type.builtIn + " is taken as one");
  } else if (type.base != Base::Float) {
    number = withOverflow(host, number);
    if (type.base == Base::Integer) {
      number.value =
          ifThenElse(isNegative(number.value), rounded("ceiling", number).value, rounded("floor", number).value);
    }
    const Expr fits = xml::isValidText({number.value}, type, host.place, host.choices());
    host.fail(call.context.reached && !(number.isKnown && !number.isInfinite && fits),
              "a number is no xsd:" + type.builtIn);
  }
  if (type.builtIn == "float" && number.size > 1U << 24U) {
    return Atom::unknown("a number that is rounded to xsd:float", call.expr.place);
  }
  number.precision = type.base == Base::Float ? Atom::Precision::Double : Atom::Precision::Exact;
  number.size = std::min(number.size, sizeOfValues(type));
  if (type.base != Base::Float) {
    number.extent = Atom::Extent::OfDecimal;
    number.hasMinusSign = Expr::boolean(false);
    number.hasUncertainSign = false;
  }
  return number;
}

Atom cast(const Call& call, const Atom& atom, const xml::SimpleType& type) {
  Host& host = call.host;
  if (const xml::SimpleType* calendar = calendarTypeOf(type)) {
    const Atom text = atom.calendarType != nullptr ? stringConstant("P") : toString(host, atom);
    host.fail(call.context.reached && text.isKnown && !hasAllowedParts(host, text, call.expr.function),
              "a duration has parts that " + call.name() + " does not allow");
    return castToCalendar(host, atom, *calendar, call.context);
  }
  if (type.base == Base::Boolean) {
    return castToBoolean(host, atom, call.context);
  }
  if (type.base != Base::String) {
    return castToNumber(call, atom, type);
  }
  Atom text = toString(host, atom);
  if (type.builtIn == "string") {
    text.isOfNode = call.name() == "untypedAtomic";
    return text;
  }
  host.fail(call.context.reached && text.isKnown && !isValidAs(host, text, type),
            "a text that is no xsd:" + type.builtIn + " is taken as one");
  return Atom::string(xml::Lexical{call.approximator()(Sort::string())});
}

} // namespace

std::optional<Sequence> construct(const Call& call) {
  const xml::SimpleType* type = call.arguments.size() == 1 ? typeCalled(call.expr.function) : nullptr;
  if (type == nullptr || call.host.hasTypedNodes()) {
    return std::nullopt;
  }
  const Expr isThere = isNonEmpty(call.arguments.front());
  const Context inner = call.context.given(isThere).inXPath2();
  const Call present{call.host, call.expr, inner, call.arguments};
  return atomIf(cast(present, present.atom(0), *type), isThere);
}

Sequence isCastable(Host& host, const xml::XPath& expr, const Context& context) {
  const Sequence value = evaluate(host, expr.operands.front(), context.with(Polarity::Either));
  const xml::SimpleType* type = typeCalled(expr.function);
  const Atom atom = firstAtom(host, value);
  const bool isText = atom.is(Atom::Type::String) && atom.calendarType == nullptr;
  const Expr fits = type != nullptr && isText
                        ? isValidAs(host, atom, *type) && hasAllowedParts(host, atom, expr.function)
                        : host.approximator("whether this value can be cast")();
  const Expr isOneThatFits = !hasAtLeast(host, value, 2) && fits;
  const Expr isThere = isNonEmpty(value);
  return sequenceOf(Atom::boolean(expr.text == "castable?" ? !isThere || isOneThatFits : isThere && isOneThatFits));
}

} // namespace lowerc::xpath
