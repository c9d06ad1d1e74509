// The values of XML Schema's simple types, and how they are written.
#pragma once

#include "frontends/common/xml/schema.h"

namespace lowerc::xml {

/// A date is a number of days since 1970, a dateTime one of seconds since then, and a time one since midnight.
enum class Domain { Text, Truth, Integer, Decimal, Float, Date, DateTime, Time };

Domain domainOf(const SimpleType& type);
inline bool isMoment(Domain domain) {
  return domain >= Domain::Date;
}

inline bool isNumeric(Domain domain) {
  return domain == Domain::Integer || domain == Domain::Decimal || domain == Domain::Float;
}

enum class WhiteSpace { Preserve, Replace, Collapse };

WhiteSpace whiteSpaceOf(const SimpleType& type);
/// Whether its values are lists, as those of `xsd:NMTOKENS` are too.
inline bool isListType(const SimpleType& type) {
  return type.isList || type.builtIn.ends_with('S');
}
/// Whether XML Schema can spell a value of the type in ways that differ in more than white space.
bool hasSeveralSpellings(const SimpleType& type);

/// With the white space that the type keeps.
std::string normalized(const SimpleType& type, const std::string& text);
/// Nothing if the text spells no value of the domain, or one that is no exact number, such as `INF`.
std::optional<ir::Value> parseValue(Domain domain, const std::string& text);
/// Two texts have the same key exactly if they spell the same value of the type. Nothing if that cannot be told.
std::optional<std::string> valueKey(const SimpleType& type, const std::string& text);
/// Whether a text that `parseValue` refuses may be a value all the same: a huge or infinite number, or a far year.
bool isBeyondModel(Domain domain, const std::string& text);
/// A number without a finite numeral is cut short.
std::string spellValue(Domain domain, const ir::Value& value);

} // namespace lowerc::xml
