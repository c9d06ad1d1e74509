// What a simple type asks of its values, as conditions of the IR, and which texts meet them.
#pragma once

#include "frontends/common/xsd/lexical.h"
#include "frontends/common/xsd/patterns.h"
#include "ir/core/expr.h"

namespace lowerc::xml {

struct Facet {
  /// Such as `maxLength 16`.
  std::string name;
  /// Every value that meets `sure` is valid, and every valid one meets `possible`.
  ir::Expr sure;
  ir::Expr possible;

  static Facet exactly(const std::string& name, const ir::Expr& condition) { return {name, condition, condition}; }
  /// One that any value may meet or not.
  static Facet unknown(const std::string& name) { return {name, ir::Expr::boolean(false), {}}; }
};

/// That one of them is met, under the name of the first.
inline Facet either(const Facet& first, const Facet& second) {
  return {first.name, first.sure || second.sure, first.possible || second.possible};
}
/// What all of them ask, under the name of the first that is not exact.
Facet together(const std::vector<Facet>& facets);

/// For a value of the type's domain. If it is a constant, `written` is how a document has spelled it.
std::vector<Facet> facetsOf(const SimpleType& type, const ir::Expr& value,
                            const std::optional<std::string>& written = std::nullopt);
/// The facets that the text does not surely meet; for these, `possible` is a constant.
std::vector<Facet> unsureFacets(const SimpleType& type, const std::string& text);
inline bool isSurelyValid(const SimpleType& type, const std::string& text) {
  return unsureFacets(type, text).empty();
}
inline bool mayBeValid(const SimpleType& type, const std::string& text) {
  return !together(unsureFacets(type, text)).possible.isFalse();
}

/// One for each step of its derivation that has any, with the name of the facet.
std::vector<std::pair<std::string, Pattern>> patternsOf(const SimpleType& type);
/// Those that XML Schema 1.1 has added, which any value may meet or not.
std::vector<Facet> unmodelledFacetsOf(const SimpleType& type);
/// Its `minInclusive` and the like, with how a value compares with each.
std::vector<std::pair<ir::Op, const Node*>> rangeFacetsOf(const SimpleType& type);
/// The value of the last facet of that name, if it is a count.
std::optional<int> countFacet(const SimpleType& type, const std::string& name);
/// The ends of its range, the built-in type's own among them.
std::vector<std::pair<ir::Op, ir::Number>> boundsOf(const SimpleType& type);
/// Whether it has more values than any process can hold at once.
bool isPlentiful(const SimpleType& type);
/// Whether every text that is valid for the first type is plainly valid for the second.
bool isNarrower(const SimpleType& type, const SimpleType& other);

// What it asks of a string that spells one of its values.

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

/// A text that is valid for the type, if one is found, and else the nearest that was tried.
std::string exampleText(const SimpleType& type);
/// A valid text that is not taken, if one is found.
std::optional<std::string> exampleBeside(const SimpleType& type, const std::set<std::string>& taken);
/// True only if no text meets all the facets of the type.
bool isContradictory(const SimpleType& type);

} // namespace lowerc::xml
