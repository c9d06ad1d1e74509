// XPath 2.0's dates, times and durations. They are kept as texts, of which it is known that they are valid; only
// constants are compared exactly.
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xsd/validity.h"
#include "ir/core/durations.h"
#include "ir/core/strings.h"

namespace lowerc::xpath {

using namespace ir;

namespace {

bool isDuration(const Atom& atom) {
  return atom.calendarType != nullptr && atom.calendarType->builtIn == "duration";
}

/// Nothing unless both are constants whose order no time zone or month can change.
std::optional<int> orderOfConstants(const Atom& left, const Atom& right) {
  const std::optional<std::string> one = constantOf(left);
  const std::optional<std::string> other = constantOf(right);
  if (!one || !other || left.calendarType != right.calendarType) {
    return std::nullopt;
  }
  if (*one == *other) {
    return 0;
  }
  if (isDuration(left)) {
    if (isShorterDuration(*one, *other)) {
      return -1;
    }
    return isShorterDuration(*other, *one) ? std::optional(1) : std::nullopt;
  }
  const xml::Domain domain = xml::domainOf(*left.calendarType);
  const auto hasZone = [](const std::string& text) { return matches(text, ".*(Z|[-+][0-9]{2}:[0-9]{2})"); };
  const std::optional<Value> first = xml::parseValue(domain, *one);
  const std::optional<Value> second = xml::parseValue(domain, *other);
  if (!first || !second || hasZone(*one) != hasZone(*other) || (hasZone(*one) && domain != xml::Domain::DateTime)) {
    return std::nullopt;
  }
  return static_cast<int>(*first > *second) - static_cast<int>(*first < *second);
}

} // namespace

const xml::SimpleType* calendarTypeOf(const xml::SimpleType& type) {
  static const std::set<std::string> names = {"date", "dateTime", "time", "duration"};
  return names.contains(type.builtIn) ? &builtInCalled(type.builtIn) : nullptr;
}

xml::LazyText calendarText(xml::LazyText make) {
  return [make = std::move(make), known = std::make_shared<std::optional<xml::Lexical>>()](xml::Use use) {
    if (use == xml::Use::Emptiness) {
      return xml::Lexical{Expr::string("-")};
    }
    if (!*known) {
      *known = make(use);
    }
    return **known;
  };
}

Atom unknownInCalendar(Host& host, const std::string& type, const std::string& what) {
  const xml::SimpleType& builtIn = builtInCalled(type);
  const xml::Approximator approximate = host.approximator(what);
  Atom atom = Atom::string(calendarText([&builtIn, approximate](xml::Use /*use*/) {
    return xml::approximateValidText(builtIn, xml::Use::TypedValue, true, approximate.unknown, *approximate.choices);
  }));
  atom.calendarType = &builtIn;
  return atom;
}

Atom castToCalendar(Host& host, const Atom& atom, const xml::SimpleType& type, const Context& context) {
  if (atom.calendarType == &type) {
    return atom;
  }
  if (atom.calendarType != nullptr) {
    if (atom.calendarType->builtIn != "dateTime" &&
        (atom.calendarType->builtIn != "date" || type.builtIn != "dateTime")) {
      host.fail(context.reached && atom.isKnown, "xsd:" + atom.calendarType->builtIn + " is no xsd:" + type.builtIn);
    }
    return unknownInCalendar(host, type.builtIn, "a part of a date or time");
  }
  Atom result = toString(host, atom);
  const xml::LazyText read = result.read;
  host.fail(context.reached && result.isKnown &&
                !xml::isValidText(read(xml::Use::TypedValue), type, host.place, host.choices()),
            "a text that is no xsd:" + type.builtIn + " is taken as one");
  const xml::Approximator approximate = host.approximator("the canonical form of a date, time or duration");
  result.read = [read, approximate, &type](xml::Use use) {
    if (use == xml::Use::Spelling) {
      return xml::approximateValidText(type, xml::Use::TypedValue, true, approximate.unknown, *approximate.choices);
    }
    return xml::Lexical{read(use).value, &type};
  };
  result.calendarType = &type;
  return result;
}

Expr compareInCalendar(Host& host, Op op, const Atom& left, const Atom& right, const Context& context) {
  const xml::SimpleType& type = left.calendarType != nullptr ? *left.calendarType : *right.calendarType;
  const auto converted = [&](const Atom& atom) {
    if (atom.isOfNode) {
      return castToCalendar(host, atom, type, context);
    }
    if (atom.calendarType != &type) {
      raiseTypeError(host, context, "XPath 2.0 compares an xsd:" + type.builtIn + " only with another",
                     left.hasUncertainType || right.hasUncertainType);
    }
    return atom;
  };
  const Atom one = converted(left);
  if (const std::optional<int> order = orderOfConstants(one, converted(right))) {
    return Expr::apply(op, {Expr::number(*order), Expr::number(0)});
  }
  return host.approximator("the order of two dates, times or durations")();
}

Atom calculateInCalendar(Host& host, const std::string& name, const Atom& left, const Atom& right,
                         const Context& context) {
  const std::string what = "the result of arithmetic on a date, time or duration";
  const bool hasBoth = left.calendarType != nullptr && right.calendarType != nullptr;
  if (hasBoth && (name == "+" || name == "-") && isDuration(right)) {
    return unknownInCalendar(host, left.calendarType->builtIn, what);
  }
  if (hasBoth && name == "+" && isDuration(left)) {
    return unknownInCalendar(host, right.calendarType->builtIn, what);
  }
  const bool isScaled = name == "*" && !hasBoth && (isDuration(left) || isDuration(right));
  if (isScaled || (name == "-" && left.calendarType == right.calendarType)) {
    return unknownInCalendar(host, "duration", what);
  }
  host.mayFail(context.reached, "this arithmetic on a date, time or duration may not be allowed");
  return Atom::unknown(what, host.place);
}

} // namespace lowerc::xpath
