// Conversions and comparisons of atomic values.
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

} // namespace lowerc::xpath
