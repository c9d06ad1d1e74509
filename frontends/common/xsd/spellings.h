// What a simple type asks of a string that spells one of its values. The conditions are mostly regular expressions,
// which the passes can decide together.
#pragma once

#include "frontends/common/xsd/facets.h"
#include "frontends/common/xsd/forms.h"

namespace lowerc::xml {

/// Which of the valid spellings count.
enum class Spelled {
  /// One for each number and truth value, and for each value of an enumeration.
  Plainly,
  /// Those that the type's treatment of white space leaves as they are.
  Normalized,
  /// Those without any white space, as the items of a list are.
  AsOneWord,
  Freely,
};

std::vector<Facet> facetsOfSpelling(const SimpleType& type, const ir::Expr& text, Spelled spelled);
/// The same without what the members of a union or the items of a list ask.
std::vector<Facet> facetsOfRestrictions(const SimpleType& type, const ir::Expr& text, Spelled spelled);

/// That all of the text matches, as it stands.
Facet matching(const std::string& name, const ir::Expr& text, const Pattern& pattern);
/// That the text, as it stands, has the form of a built-in type.
Facet hasFormOf(const std::string& builtIn, const ir::Expr& text);
/// What is left of the pattern for texts of visible ASCII characters.
Pattern inAscii(const Pattern& pattern);
ir::Expr isWhiteSpace(const ir::Expr& text);

} // namespace lowerc::xml
