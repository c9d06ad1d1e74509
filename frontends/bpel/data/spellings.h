// XML Schema allows spellings that XPath does not read: a plus sign, an exponent, or space around a truth value.
#pragma once

#include "frontends/xml/schema.h"
#include "ir/expr.h"

namespace lowerc::bpel {

/// That a text, in any of its sorts, spells a value of the type. What the type leaves `unchecked` is not tested,
/// and neither are the bounds of a text that `hasFloatForm`.
ir::Expr spellsValueOf(const ir::Expr& text, const xml::SimpleType& type);
/// That the type is a float's, and the text has an exponent or is no finite number.
ir::Expr hasFloatForm(const ir::Expr& text, const xml::SimpleType& type);

/// A constant in the spelling from which XPath reads the value that it has for the type. Any other text is unchanged.
ir::Expr respelled(const ir::Expr& text, const xml::SimpleType& type);

} // namespace lowerc::bpel
