// What a simple type asks of its values, as conditions of the IR.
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
std::vector<Facet> doubtsAbout(const SimpleType& type, const std::string& text);
inline bool mayBeValid(const SimpleType& type, const std::string& text) {
  return !together(doubtsAbout(type, text)).possible.isFalse();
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

} // namespace lowerc::xml
