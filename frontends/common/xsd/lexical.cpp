#include "frontends/common/xsd/lexical.h"

#include "ir/core/strings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <chrono>

namespace lowerc::xml {

using namespace ir;

namespace {

constexpr std::int64_t secondsPerDay = 86'400;

using Captures = llvm::SmallVector<llvm::StringRef>;

Number numberIn(llvm::StringRef numeral) {
  numeral.consume_front("+");
  return Number::parse(numeral.str()).value_or(0);
}

int smallNumberIn(llvm::StringRef numeral) {
  return static_cast<int>(numberIn(numeral).toInt64().value_or(0));
}

bool isNumeral(Domain domain, const std::string& text, Captures& found) {
  static const llvm::Regex form(R"(^([-+]?([0-9]+|[0-9]+\.[0-9]*|\.[0-9]+))([eE]([-+]?[0-9]{1,3}))?$)");
  return form.match(text, &found) && (domain == Domain::Float || found[3].empty()) &&
         (domain != Domain::Integer || !found[1].contains('.'));
}

std::optional<Value> parseNumber(Domain domain, const std::string& text) try {
  Captures found;
  if (!isNumeral(domain, text, found)) {
    return std::nullopt;
  }
  Number number = numberIn(found[1]);
  const int exponent = smallNumberIn(found[4]);
  for (int round = 0; round < std::abs(exponent); ++round) {
    number = exponent > 0 ? number * 10 : number / 10;
  }
  return number;
} catch (const Error&) {
  return std::nullopt; // It has more digits than a number holds.
}

std::optional<Value> parseMoment(Domain domain, const std::string& text) {
  static const llvm::Regex form(
      R"(^(([0-9]{4})-([0-9]{2})-([0-9]{2}))?(T?)(([0-9]{2}):([0-5][0-9]):([0-5][0-9](\.[0-9]+)?))?)"
      R"((Z|([-+])(0[0-9]|1[0-4]):([0-5][0-9]))?$)");
  Captures found;
  if (!form.match(text, &found) || found[1].empty() != (domain == Domain::Time) ||
      found[6].empty() != (domain == Domain::Date) || found[5].empty() == (domain == Domain::DateTime)) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date{std::chrono::year(smallNumberIn(found[2])),
                                         std::chrono::month(smallNumberIn(found[3])),
                                         std::chrono::day(smallNumberIn(found[4]))};
  const Number clock = numberIn(found[7]) * 3600 + numberIn(found[8]) * 60 + numberIn(found[9]);
  if ((domain != Domain::Time && (!date.ok() || found[2] == "0000")) || clock > secondsPerDay) {
    return std::nullopt;
  }
  const Number zone = (numberIn(found[13]) * 3600 + numberIn(found[14]) * 60) * (found[12] == "-" ? -1 : 1);
  if (domain == Domain::Time) {
    return (clock - zone + secondsPerDay) % secondsPerDay;
  }
  const Number days = std::chrono::sys_days(date).time_since_epoch().count();
  return domain == Domain::Date ? days : days * secondsPerDay + clock - zone;
}

std::string numeralOf(const Number& number) {
  constexpr std::int64_t precision = 1'000'000'000'000;
  return (number.isDecimal() ? number : (number * precision).floor() / precision).str();
}

std::string padded(const Number& number, std::size_t digits) {
  return std::string(digits - std::min(digits, number.floor().str().size()), '0') + numeralOf(number);
}

std::string spellDate(const Number& days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days.toInt64().value_or(0)))};
  return padded(static_cast<int>(date.year()), 4) + "-" + padded(static_cast<unsigned>(date.month()), 2) + "-" +
         padded(static_cast<unsigned>(date.day()), 2);
}

std::string spellTime(const Number& seconds) {
  return padded((seconds / 3600).floor(), 2) + ":" + padded((seconds / 60).floor() % 60, 2) + ":" +
         padded(seconds % 60, 2) + "Z";
}

} // namespace

Domain domainOf(const SimpleType& type) {
  using Base = SimpleType::Base;
  static const std::map<Base, Domain> bases = {{Base::String, Domain::Text},
                                               {Base::Boolean, Domain::Truth},
                                               {Base::Integer, Domain::Integer},
                                               {Base::Decimal, Domain::Decimal},
                                               {Base::Float, Domain::Float}};
  static const std::map<std::string, Domain> moments = {
      {"date", Domain::Date}, {"dateTime", Domain::DateTime}, {"time", Domain::Time}};
  return moments.contains(type.builtIn) ? moments.at(type.builtIn) : bases.at(type.base);
}

WhiteSpace whiteSpaceOf(const SimpleType& type) {
  for (const Node* restriction : llvm::reverse(type.restrictions)) {
    if (const Node* facet = restriction->first("whiteSpace")) {
      const std::string value = (*facet)["value"];
      return value == "preserve"  ? WhiteSpace::Preserve
             : value == "replace" ? WhiteSpace::Replace
                                  : WhiteSpace::Collapse;
    }
  }
  const auto collapses = [](const SimpleType& member) { return whiteSpaceOf(member) == WhiteSpace::Collapse; };
  if (type.builtIn == "string" || type.builtIn == "anySimpleType" ||
      (!type.isList && (type.isUnknown() || !llvm::all_of(type.members, collapses)))) {
    return WhiteSpace::Preserve;
  }
  return type.builtIn == "normalizedString" ? WhiteSpace::Replace : WhiteSpace::Collapse;
}

bool hasSeveralSpellings(const SimpleType& type) {
  static const std::set<std::string> others = {"hexBinary", "base64Binary", "duration", "QName", "NOTATION"};
  return domainOf(type) != Domain::Text || others.contains(type.builtIn) || type.builtIn.starts_with('g') ||
         type.isUnknown() || llvm::any_of(type.members, hasSeveralSpellings);
}

std::string normalized(const SimpleType& type, const std::string& text) {
  const WhiteSpace treatment = whiteSpaceOf(type);
  return treatment == WhiteSpace::Preserve  ? text
         : treatment == WhiteSpace::Replace ? translate(text, "\t\n\r", "   ")
                                            : normalizeSpace(text);
}

std::optional<Value> parseValue(Domain domain, const std::string& text) {
  if (domain == Domain::Text) {
    return Value(text);
  }
  const std::string word = trimmed(text);
  if (domain != Domain::Truth) {
    return isMoment(domain) ? parseMoment(domain, word) : parseNumber(domain, word);
  }
  const bool isTrue = word == "true" || word == "1";
  return isTrue || word == "false" || word == "0" ? std::optional(Value(isTrue)) : std::nullopt;
}

std::optional<std::string> valueKey(const SimpleType& type, const std::string& text) {
  constexpr std::size_t lengthOfDate = 10;
  Domain domain = domainOf(type);
  std::string plain = normalized(type, text);
  if (domain == Domain::Text) {
    return type.builtIn == "hexBinary" ? std::optional(llvm::StringRef(plain).upper())
           : hasSeveralSpellings(type) ? std::nullopt
                                       : std::optional(plain);
  }
  // A moment with a time zone equals none without.
  const bool hasZone = isMoment(domain) && matches(plain, ".*(Z|[+-]..:..)");
  if (domain == Domain::Date && plain.size() >= lengthOfDate) {
    plain.insert(lengthOfDate, "T00:00:00");
    domain = Domain::DateTime;
  }
  const std::optional<Value> value = parseValue(domain, plain);
  return value ? std::optional(spellValue(domain, *value) + (hasZone ? " with zone" : "")) : std::nullopt;
}

bool isBeyondModel(Domain domain, const std::string& text) {
  static const llvm::Regex farYear("^(-[0-9]{4,}|[0-9]{5,})-");
  if (isMoment(domain) || domain == Domain::Truth) {
    return domain != Domain::Truth && farYear.match(text);
  }
  Captures found;
  return isNumeral(domain, text, found) ||
         (domain == Domain::Float && (text == "INF" || text == "-INF" || text == "NaN"));
}

std::string spellValue(Domain domain, const Value& value) {
  if (!value.isNumber()) {
    return value.isString() ? value.string() : value.truth() ? "true" : "false";
  }
  const Number& number = value.number();
  if (domain == Domain::DateTime) {
    const Number days = (number / secondsPerDay).floor();
    return spellDate(days) + "T" + spellTime(number - days * secondsPerDay);
  }
  return domain == Domain::Date ? spellDate(number) : domain == Domain::Time ? spellTime(number) : numeralOf(number);
}

} // namespace lowerc::xml
