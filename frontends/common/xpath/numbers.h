// XPath's arithmetic, which is that of IEEE 754 doubles with their infinities and NaN. The exact operators of the IR
// stand in where the operands are whole and small, since then nothing is rounded.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

Atom numberLiteral(const xml::XPath& literal, const Context& context);
/// A number whose value is a constant, rounded if it is a double.
Atom constantNumber(Atom number);
/// For `Atom::size`.
double sizeOfValues(const xml::SimpleType& type);
/// Sets what a text's type tells about the number that is read from the text.
void describeByType(Atom& number, const xml::Lexical& text);
/// The text of a number that is not NaN.
xml::Lexical spelled(Host& host, const Atom& number, xml::Use use);
/// The IR has no infinity, so a guess tells whether a huge result has overflowed.
Atom withOverflow(Host& host, const Atom& number);

Atom negated(const Atom& number);
/// An operator with two operands, by its XPath name.
Atom calculate(Host& host, const std::string& name, const Atom& left, const Atom& right, const Context& context);
/// `floor`, `ceiling` or `round`.
Atom rounded(const std::string& how, const Atom& number);
ir::Expr compareNumbers(ir::Op op, const Atom& left, const Atom& right);

} // namespace lowerc::xpath
