// XPath 2.0's dates, times and durations. They are kept as texts, of which it is known that they are valid; only
// constants are compared exactly.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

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
