// XML Schema's built-in simple types, and the facets that restrict them.
#include "frontends/common/xml/schema.h"
#include "ir/core/ranges.h"

namespace lowerc::xml {

using ir::Number;
using ir::Op;
using Base = SimpleType::Base;

namespace {

/// A built-in type that restricts another.
struct DerivedType {
  const char* restricts;
  Base base = Base::String;
  const char* least = "";
  const char* most = "";
  bool isXPathNumber = false;
};

const std::map<std::string, DerivedType>& derivedTypes() {
  static const std::map<std::string, DerivedType> types = {
      {"normalizedString", {"string"}},
      {"token", {"normalizedString"}},
      {"language", {"token"}},
      {"NMTOKEN", {"token"}},
      {"Name", {"token"}},
      {"NCName", {"Name"}},
      {"ID", {"NCName"}},
      {"IDREF", {"NCName"}},
      {"ENTITY", {"NCName"}},
      {"integer", {"decimal", Base::Integer}},
      {"long", {"integer", Base::Integer, "-9223372036854775808", "9223372036854775807"}},
      {"int", {"long", Base::Integer, "-2147483648", "2147483647", true}},
      {"short", {"int", Base::Integer, "-32768", "32767", true}},
      {"byte", {"short", Base::Integer, "-128", "127", true}},
      {"nonPositiveInteger", {"integer", Base::Integer, "", "0"}},
      {"negativeInteger", {"nonPositiveInteger", Base::Integer, "", "-1"}},
      {"nonNegativeInteger", {"integer", Base::Integer, "0"}},
      {"positiveInteger", {"nonNegativeInteger", Base::Integer, "1"}},
      {"unsignedLong", {"nonNegativeInteger", Base::Integer, "0", "18446744073709551615"}},
      {"unsignedInt", {"unsignedLong", Base::Integer, "0", "4294967295", true}},
      {"unsignedShort", {"unsignedInt", Base::Integer, "0", "65535", true}},
      {"unsignedByte", {"unsignedShort", Base::Integer, "0", "255", true}}};
  return types;
}

} // namespace

const SimpleType& unknownTextType() {
  static const SimpleType type;
  return type;
}

std::string builtInBaseOf(const std::string& name) {
  return derivedTypes().contains(name) ? derivedTypes().at(name).restricts : "";
}

std::vector<std::string> builtInsDerivedFrom(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [derived, type] : derivedTypes()) {
    if (type.restricts == name) {
      names.push_back(derived);
    }
  }
  return names;
}

void fix(Type& type, const std::string& value) {
  if (!type.text && !type.isUnknown && (type.mixed || type.opaque)) {
    // Mixed content with a fixed value is that text and no elements.
    type.anyAttribute = type.anyAttribute || type.opaque;
    type.opaque = false;
    type.content = {};
    type.text = builtInType("string");
  }
  if (type.text) {
    type.text->enumeration = {value};
  }
  type.isFixed = true;
}

std::optional<SimpleType> builtInType(const std::string& name) {
  static const std::map<std::string, Base> plain = {
      {"string", Base::String},   {"anySimpleType", Base::String}, {"anyURI", Base::String}, {"boolean", Base::Boolean},
      {"decimal", Base::Decimal}, {"float", Base::Float},          {"double", Base::Float}};
  static const std::set<std::string> formatted = {
      "NMTOKENS", "IDREFS", "ENTITIES", "QName",     "NOTATION", "date",       "time",         "dateTime",
      "duration", "gDay",   "gMonth",   "gMonthDay", "gYear",    "gYearMonth", "base64Binary", "hexBinary"};
  if (const DerivedType* derived = ir::lookupOrNull(derivedTypes(), name)) {
    SimpleType type{.base = derived->base, .isXPathNumber = derived->isXPathNumber, .builtIn = name};
    for (const auto& [op, bound] : {std::pair(Op::GreaterEqual, derived->least), {Op::LessEqual, derived->most}}) {
      if (const std::optional<Number> number = Number::parse(bound)) {
        type.bounds.emplace_back(op, *number);
      }
    }
    return type;
  }
  if (plain.contains(name)) {
    return SimpleType{.base = plain.at(name), .isXPathNumber = name == "float", .builtIn = name};
  }
  return formatted.contains(name) ? std::optional(SimpleType{.builtIn = name}) : std::nullopt;
}

const Op* comparisonOfFacet(const Node& facet) {
  static const std::map<std::string, Op> comparisons = {{"minInclusive", Op::GreaterEqual},
                                                        {"minExclusive", Op::Greater},
                                                        {"maxInclusive", Op::LessEqual},
                                                        {"maxExclusive", Op::Less}};
  return ir::lookupOrNull(comparisons, facet.name.local);
}

void restrict(SimpleType& type, const Node& restriction) {
  std::vector<std::string> enumeration;
  type.restrictions.push_back(&restriction);
  for (const std::unique_ptr<Node>& facet : restriction.children) {
    const Attribute* value = facet->find("value");
    if (value == nullptr) {
      continue;
    }
    if (facet->name.local == "enumeration") {
      enumeration.push_back(value->value);
    } else if (const Op* op = comparisonOfFacet(*facet); op != nullptr && type.base != Base::String) {
      if (const std::optional<Number> number =
              ir::locatedAt(value->place, [&] { return Number::parse(value->value); })) {
        type.bounds.emplace_back(*op, *number);
      }
    }
  }
  if (!enumeration.empty()) {
    type.enumeration = std::move(enumeration);
  }
}

} // namespace lowerc::xml
