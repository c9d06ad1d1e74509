// XML Schema's built-in simple types, and the facets that restrict them.
#include "frontends/common/xml/schema.h"

namespace lowerc::xml {

using ir::Number;
using ir::Op;
using Base = SimpleType::Base;

namespace {

struct IntegerType {
  const char* least;
  const char* most;
  bool isXPathNumber;
};

const std::map<std::string, IntegerType>& integerTypes() {
  static const std::map<std::string, IntegerType> types = {
      {"integer", {"", "", false}},
      {"long", {"-9223372036854775808", "9223372036854775807", false}},
      {"int", {"-2147483648", "2147483647", true}},
      {"short", {"-32768", "32767", true}},
      {"byte", {"-128", "127", true}},
      {"nonNegativeInteger", {"0", "", false}},
      {"positiveInteger", {"1", "", false}},
      {"nonPositiveInteger", {"", "0", false}},
      {"negativeInteger", {"", "-1", false}},
      {"unsignedLong", {"0", "18446744073709551615", false}},
      {"unsignedInt", {"0", "4294967295", true}},
      {"unsignedShort", {"0", "65535", true}},
      {"unsignedByte", {"0", "255", true}}};
  return types;
}

const std::map<std::string, std::string>& builtInBases() {
  static const std::map<std::string, std::string> bases = {{"normalizedString", "string"},
                                                           {"token", "normalizedString"},
                                                           {"language", "token"},
                                                           {"NMTOKEN", "token"},
                                                           {"Name", "token"},
                                                           {"NCName", "Name"},
                                                           {"ID", "NCName"},
                                                           {"IDREF", "NCName"},
                                                           {"ENTITY", "NCName"},
                                                           {"integer", "decimal"},
                                                           {"long", "integer"},
                                                           {"int", "long"},
                                                           {"short", "int"},
                                                           {"byte", "short"},
                                                           {"nonPositiveInteger", "integer"},
                                                           {"negativeInteger", "nonPositiveInteger"},
                                                           {"nonNegativeInteger", "integer"},
                                                           {"positiveInteger", "nonNegativeInteger"},
                                                           {"unsignedLong", "nonNegativeInteger"},
                                                           {"unsignedInt", "unsignedLong"},
                                                           {"unsignedShort", "unsignedInt"},
                                                           {"unsignedByte", "unsignedShort"}};
  return bases;
}

} // namespace

const SimpleType& unknownTextType() {
  static const SimpleType type;
  return type;
}

std::string builtInBaseOf(const std::string& name) {
  return builtInBases().contains(name) ? builtInBases().at(name) : "";
}

std::vector<std::string> builtInsDerivedFrom(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [derived, base] : builtInBases()) {
    if (base == name) {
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
  static const std::set<std::string> formatted = {"normalizedString",
                                                  "token",
                                                  "language",
                                                  "Name",
                                                  "NCName",
                                                  "NMTOKEN",
                                                  "NMTOKENS",
                                                  "ID",
                                                  "IDREF",
                                                  "IDREFS",
                                                  "ENTITY",
                                                  "ENTITIES",
                                                  "QName",
                                                  "NOTATION",
                                                  "date",
                                                  "time",
                                                  "dateTime",
                                                  "duration",
                                                  "gDay",
                                                  "gMonth",
                                                  "gMonthDay",
                                                  "gYear",
                                                  "gYearMonth",
                                                  "base64Binary",
                                                  "hexBinary"};
  if (const auto integer = integerTypes().find(name); integer != integerTypes().end()) {
    SimpleType type{.base = Base::Integer, .isXPathNumber = integer->second.isXPathNumber, .builtIn = name};
    for (const auto& [op, bound] :
         {std::pair(Op::GreaterEqual, integer->second.least), {Op::LessEqual, integer->second.most}}) {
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

void restrict(SimpleType& type, const Node& restriction) {
  static const std::map<std::string, Op> bounds = {{"minInclusive", Op::GreaterEqual},
                                                   {"minExclusive", Op::Greater},
                                                   {"maxInclusive", Op::LessEqual},
                                                   {"maxExclusive", Op::Less}};
  std::vector<std::string> enumeration;
  type.restrictions.push_back(&restriction);
  for (const std::unique_ptr<Node>& facet : restriction.children) {
    const std::string& kind = facet->name.local;
    const Attribute* value = facet->find("value");
    if (value == nullptr) {
      continue;
    }
    const bool isBound = bounds.contains(kind) && type.base != Base::String;
    const std::optional<Number> number =
        isBound ? ir::locatedAt(value->place, [&] { return Number::parse(value->value); }) : std::nullopt;
    if (kind == "enumeration") {
      enumeration.push_back(value->value);
    } else if (number) {
      type.bounds.emplace_back(bounds.at(kind), *number);
    }
  }
  if (!enumeration.empty()) {
    type.enumeration = std::move(enumeration);
  }
}

} // namespace lowerc::xml
