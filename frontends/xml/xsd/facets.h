// What a simple type asks of its values, as conditions of the IR.
#pragma once

#include "frontends/xml/xsd/lexical.h"
#include "frontends/xml/xsd/patterns.h"
#include "ir/expr.h"

namespace lowerc::xml {

struct Facet {
  /// Such as `maxLength 16`.
  std::string name;
  /// Every value that meets `sure` is valid, and every valid one meets `possible`.
  ir::Expr sure;
  ir::Expr possible;
};

/// For a value of the type's domain. If it is a constant, `written` is how a document has spelled it.
std::vector<Facet> facetsOf(const SimpleType& type, const ir::Expr& value,
                            const std::optional<std::string>& written = std::nullopt);
/// The facets that the text does not surely meet; for these, `possible` is a constant.
std::vector<Facet> doubtsAbout(const SimpleType& type, const std::string& text);

/// Those that all its values match, the built-in type's own first.
std::vector<std::pair<std::string, Pattern>> patternsOf(const SimpleType& type);
/// The value of the last facet of that name, if it is a count.
std::optional<int> countFacet(const SimpleType& type, const std::string& name);
/// The ends of its range, the built-in type's own among them.
std::vector<std::pair<ir::Op, ir::Number>> boundsOf(const SimpleType& type);

} // namespace lowerc::xml
