// Operations on atomic values: conversions, comparisons and arithmetic.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

Atom stringConstant(const std::string& text);
/// Nothing unless it is a string whose text is written in the expression, or follows from that.
std::optional<std::string> constantOf(const Atom& atom);

xml::Lexical toText(Host& host, const Atom& atom, xml::Use use);
/// As a string of the IR.
ir::Expr spellingOf(Host& host, const Atom& atom);
/// What `use` makes of the atom as a string. For a truth value or an enumeration that is worked out for each case, so
/// that no string remains.
ir::Expr byCases(Host& host, const Atom& atom, const std::function<ir::Expr(const ir::Expr&)>& use);
Atom toString(Host& host, const Atom& atom);
Atom toNumber(Host& host, const Atom& atom, const Context& context);
ir::Expr toBoolean(Host& host, const Atom& atom);
Atom eitherAtom(Host& host, const ir::Expr& condition, const Atom& then, const Atom& otherwise);

/// XPath 2.0's type errors XPTY0004 and FORG0006, wherever the context is reached. One is certain unless the type of an
/// operand is not.
void raiseTypeError(Host& host, const Context& context, const std::string& why, bool isUncertain);

/// XPath 2.0's casts, which fail where the text is no such value.
Atom castToDouble(Host& host, const Atom& atom, const Context& context);
Atom castToBoolean(Host& host, const Atom& atom, const Context& context);

/// As one pair of a general comparison or, if `isOfValues`, as `eq` and its kin compare.
ir::Expr compareAtoms(Host& host, ir::Op op, const Atom& left, const Atom& right, const Context& context,
                      bool isOfValues = false);

// Numbers.

Atom numberLiteral(const xml::XPath& literal, const Context& context);
/// A number whose value is a constant, rounded if it is a double.
Atom constantNumber(Atom number);
/// For `Atom::size`.
double sizeOfValues(const xml::SimpleType& type);
/// Sets what a text's type tells about the number that is read from the text.
void describeByType(Atom& number, const xml::Lexical& text);
/// The text of a number that is not NaN.
xml::Lexical spelled(Host& host, const Atom& number, xml::Use use);
/// The IR has no infinity, so an approximate value tells whether a huge result has overflowed.
Atom withOverflow(Host& host, const Atom& number);

Atom negated(const Atom& number);
/// An operator with two operands, by its XPath name.
Atom calculate(Host& host, const std::string& name, const Atom& left, const Atom& right, const Context& context);
/// `floor`, `ceiling` or `round`.
Atom rounded(const std::string& how, const Atom& number);
ir::Expr compareNumbers(ir::Op op, const Atom& left, const Atom& right);

// The dates, times and durations of XPath 2.0.

/// The built-in type that values of `type` have in XPath 2.0, if it is a date, time or duration.
const xml::SimpleType* calendarTypeOf(const xml::SimpleType& type);
/// Any value of the built-in type of this name, because of `what`.
Atom unknownInCalendar(Host& host, const std::string& type, const std::string& what);
/// The text of such a value. It is never empty, so `make` is called only once more is asked, and then just once.
xml::LazyText calendarText(xml::LazyText make);
/// Fails where the text is no value of the type.
Atom castToCalendar(Host& host, const Atom& atom, const xml::SimpleType& type, const Context& context);

/// For these two, one operand has a calendar type.
ir::Expr compareInCalendar(Host& host, ir::Op op, const Atom& left, const Atom& right, const Context& context);
Atom calculateInCalendar(Host& host, const std::string& name, const Atom& left, const Atom& right,
                         const Context& context);

} // namespace lowerc::xpath
