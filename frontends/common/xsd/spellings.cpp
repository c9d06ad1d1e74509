// What a simple type asks of a string that spells one of its values. The conditions are mostly regular expressions,
// which the passes can decide together.
#include "frontends/common/xsd/facets.h"
#include "frontends/common/xsd/patterns.h"
#include "ir/build/expressions.h"
#include "ir/core/durations.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// Counts beyond this make a regular expression too large.
constexpr int mostCounted = 1000;
constexpr std::size_t mostItemDigits = 9;
constexpr const char* spaceInPosix = "[ \t\r\n]";

const Characters& spaceCharacters() {
  static const Characters characters = {{'\t', '\n'}, {'\r', '\r'}, {' ', ' '}};
  return characters;
}

Characters withoutSpaces(const Characters& members) {
  return intersection(members, {{'!', 0x10FFFF}});
}

Expr matchesPosix(const Expr& text, const std::string& posix) {
  return posix.empty() ? equal(text, Expr::string("")) : matchesRegex(text, posix);
}

std::string inSpaces(const std::string& posix) {
  const std::string spaces = spaceInPosix + std::string("*");
  return posix.empty() ? spaces : spaces + "(" + posix + ")" + spaces;
}

/// The regular expression of XML Schema that matches just the text.
std::string literally(const std::string& text, bool ignoresCase) {
  std::string pattern;
  for (const char each : text) {
    if (ignoresCase && llvm::isAlpha(each)) {
      pattern += {'[', llvm::toLower(each), llvm::toUpper(each), ']'};
    } else {
      pattern += llvm::StringRef("\\|.?*+(){}[]").contains(each) ? std::string{'\\', each} : std::string{each};
    }
  }
  return pattern;
}

/// The pattern with `suffix` after each of its characters.
Pattern withEachFollowed(Pattern pattern, const Pattern& suffix) {
  if (pattern.kind == Pattern::Kind::Class) {
    return {.parts = {pattern, suffix}};
  }
  for (Pattern& part : pattern.parts) {
    part = withEachFollowed(part, suffix);
  }
  return pattern;
}

/// The POSIX expression for a condition on `word` that is a choice of patterns.
std::optional<std::string> asPosix(const Expr& condition, const Expr& word) {
  if (condition.is(Op::Matches) && condition[0] == word) {
    return condition[1].value().string();
  }
  if (!condition.is(Op::Or)) {
    return std::nullopt;
  }
  std::vector<std::string> options;
  for (const Expr& option : condition.operands()) {
    const std::optional<std::string> posix = asPosix(option, word);
    if (!posix) {
      return std::nullopt;
    }
    options.push_back(*posix);
  }
  return join(options, "|");
}

class SpellingFacets {
public:
  SpellingFacets(const SimpleType& type, Expr text, Spelled spelled)
      : type_(type), domain_(domainOf(type)), text_(std::move(text)), spelled_(spelled),
        spacing_(spelled == Spelled::Freely ? whiteSpaceOf(type) : WhiteSpace::Preserve) {}

  std::vector<Facet> restrictions() {
    if (type_.isUnknown() && type_.enumeration.empty()) {
      facets_.push_back(Facet::unknown("a definition that is missing or cannot be read"));
    }
    llvm::append_range(facets_, unmodelledFacetsOf(type_));
    if (domain_ == Domain::Truth) {
      addTruthValues();
      return facets_;
    }
    if (isNumeric(domain_)) {
      addNumbers();
      addDigits();
    } else {
      addForm();
      addEnumeration();
      addLengths();
      addRanges();
    }
    for (const auto& [name, pattern] : patternsOf(type_)) {
      facets_.push_back(matches(name, isNumeric(domain_) || isMoment(domain_) ? inAscii(pattern) : pattern));
    }
    return facets_;
  }

  Facet members() const { return type_.isList ? items() : anyMember(); }

private:
  bool isOneWord() const {
    return spelled_ == Spelled::AsOneWord ||
           (formOf(type_.builtIn) != nullptr && !isListType(type_) && type_.builtIn != "base64Binary");
  }

  void add(const std::string& name, const Expr& condition) { facets_.push_back({name, condition, condition}); }

  Expr normalText() const {
    return spacing_ == WhiteSpace::Collapse ? Expr::apply(Op::NormalizeSpace, {text_}) : text_;
  }

  /// That the text matches once its white space has been treated.
  Facet matches(const std::string& name, const Pattern& written) const {
    const Pattern pattern = isOneWord() ? withClasses(written, withoutSpaces) : written;
    if (spacing_ == WhiteSpace::Replace) {
      return matching(name, text_, withClasses(pattern, [](const Characters& members) {
                        Characters treated = withoutSpaces(members);
                        if (!intersection(members, {{' ', ' '}}).empty()) {
                          llvm::append_range(treated, spaceCharacters());
                        }
                        return treated;
                      }));
    }
    if (spacing_ == WhiteSpace::Preserve || mayMatchAnyOf(pattern, spaceCharacters())) {
      return matching(name, normalText(), pattern);
    }
    return {name, matchesPosix(text_, inSpaces(toPosix(pattern, &Pattern::sure))),
            matchesPosix(text_, inSpaces(toPosix(pattern, &Pattern::possible)))};
  }

  Expr matches(const std::string& pattern) const { return matches("", parsePattern(pattern, {})).sure; }

  Expr isOneOf(const std::vector<std::string>& texts, bool ignoresCase = false) const {
    if (text_.isConstant() && !ignoresCase && spelled_ == Spelled::Freely) {
      return Expr::boolean(llvm::is_contained(texts, normalized(type_, text_.value().string())));
    }
    std::vector<Expr> options;
    std::vector<std::string> patterns;
    for (const std::string& each : texts) {
      options.push_back(equal(text_, Expr::string(each)));
      patterns.push_back(literally(each, ignoresCase));
    }
    if (texts.empty() || (spacing_ == WhiteSpace::Preserve && !ignoresCase && spelled_ != Spelled::AsOneWord)) {
      return anyOf(options);
    }
    std::string pattern = join(patterns, "|");
    if (spacing_ != WhiteSpace::Collapse) {
      return matches(pattern);
    }
    for (std::size_t at = pattern.find(' '); at != std::string::npos; at = pattern.find(' ', at)) {
      pattern.replace(at, 1, "\\s+");
    }
    return matchesPosix(text_, inSpaces(toPosix(parsePattern(pattern, {}), &Pattern::sure)));
  }

  void addTruthValues() {
    std::vector<std::string> valid;
    for (const std::string word : {"true", "false", "1", "0"}) {
      if ((spelled_ != Spelled::Plainly || word.size() > 1) && mayBeValid(type_, word)) {
        valid.push_back(word);
      }
    }
    add("the form of xsd:boolean", isOneOf(valid));
  }

  /// Those of `NaN`, `INF` and `-INF` that the bounds and the enumeration allow.
  std::vector<std::string> floatWords() const {
    std::vector<std::string> allowed;
    for (const std::string word : {"NaN", "INF", "-INF"}) {
      const auto excludes = [&](const std::pair<Op, const Node*>& facet) {
        const bool isLower = isLowerBound(facet.first);
        if ((*facet.second)["value"] == word) {
          return facet.first == Op::Greater || facet.first == Op::Less;
        }
        return word == "NaN" || isLower == (word == "-INF");
      };
      const auto isWord = [&](const std::string& each) { return trimmed(each) == word; };
      if (domain_ == Domain::Float && llvm::none_of(rangeFacetsOf(type_), excludes) &&
          (type_.enumeration.empty() || llvm::any_of(type_.enumeration, isWord))) {
        allowed.push_back(word);
      }
    }
    return allowed;
  }

  Expr isNumeral() const {
    Expr isNumber = Expr::apply(Op::IsNumber, {text_});
    if (spelled_ == Spelled::Plainly) {
      return domain_ == Domain::Integer ? Expr::apply(Op::IsInteger, {text_})
                                        : isNumber && matches(R"(0|-?([1-9][0-9]*(\.[0-9]*[1-9])?|0\.[0-9]*[1-9]))");
    }
    if (domain_ == Domain::Float && spelled_ == Spelled::Freely) {
      return isNumber;
    }
    const Expr hasForm = matches("", *formOf(type_.builtIn)).sure;
    return spelled_ == Spelled::AsOneWord && domain_ != Domain::Float ? hasForm : hasForm && isNumber;
  }

  void addNumbers() {
    const Expr isWord = isOneOf(floatWords());
    const Expr numeral = isNumeral();
    if (numeral.isFalse()) {
      add("the form of xsd:" + type_.builtIn, isWord);
      return;
    }
    const Expr number = Expr::apply(Op::ToNumber, {text_});
    std::vector<Expr> conditions = {numeral};
    for (const auto& [op, bound] : boundsOf(type_)) {
      conditions.push_back(Expr::apply(op, {number, Expr::number(bound)}));
    }
    std::vector<Expr> options;
    bool isAnyTooLong = false;
    for (const std::string& each : type_.enumeration) {
      if (const std::optional<Value> value = parseValue(domain_, each)) {
        options.push_back(spelled_ == Spelled::Plainly ? equal(text_, Expr::string(value->number().str()))
                                                       : equal(number, Expr::constant(*value)));
      } else {
        isAnyTooLong = isAnyTooLong || (each.find('N') == std::string::npos && isBeyondModel(domain_, trimmed(each)));
      }
    }
    const Expr isListed = type_.enumeration.empty() ? Expr() : anyOf(options);
    facets_.push_back({"the enumeration", (allOf(conditions) && isListed) || isWord,
                       (allOf(conditions) && (isAnyTooLong ? Expr() : isListed)) || isWord});
  }

  void addDigits() {
    constexpr int mostDigits = 60;
    const auto upTo = [](int count) { return "[0-9]{0," + std::to_string(count) + "}"; };
    const auto fractionUpTo = [&](int count) { return R"((\.)" + upTo(count) + "0*)?"; };
    const std::optional<int> fraction = countFacet(type_, "fractionDigits");
    if (fraction && domain_ != Domain::Integer) {
      const Expr sure = matches(R"([+\-]?[0-9]*)" + fractionUpTo(std::min(*fraction, mostDigits)));
      facets_.push_back({"fractionDigits " + std::to_string(*fraction), sure, *fraction <= mostDigits ? sure : Expr()});
    }
    if (const std::optional<int> total = countFacet(type_, "totalDigits")) {
      const int digits = std::min(*total, mostDigits);
      const int decimals = domain_ == Domain::Integer ? 0 : std::min(digits, fraction.value_or(digits));
      std::vector<std::string> ways;
      for (int after = 0; after <= decimals; ++after) {
        ways.push_back(upTo(digits - after) + fractionUpTo(after));
      }
      const Expr sure = matches(R"([+\-]?0*()" + join(ways, "|") + ")");
      facets_.push_back({"totalDigits " + std::to_string(*total), sure, *total <= mostDigits ? sure : Expr()});
    }
  }

  void addForm() {
    const std::string name = "the form of xsd:" + type_.builtIn;
    if (const Pattern* form = formOf(type_.builtIn)) {
      const bool mayBeSpaced = type_.builtIn == "base64Binary" && spelled_ == Spelled::Freely;
      const Pattern spaces = parsePattern(R"(\s*)", {});
      facets_.push_back(mayBeSpaced ? matching(name, text_, {.parts = {spaces, withEachFollowed(*form, spaces)}})
                                    : matches(name, *form));
    } else if (spelled_ == Spelled::AsOneWord) {
      add(name, matches(R"(\S*)"));
    } else if (spelled_ != Spelled::Freely && whiteSpaceOf(type_) != WhiteSpace::Preserve) {
      add("whiteSpace", matches(whiteSpaceOf(type_) == WhiteSpace::Replace ? R"([^\t\n\r]*)" : R"((\S+( \S+)*)?)"));
    }
  }

  void addEnumeration() {
    if (type_.enumeration.empty()) {
      return;
    }
    const std::vector<std::string> listed =
        mapToVector(type_.enumeration, [&](const std::string& each) { return normalized(type_, each); });
    const bool isHex = type_.builtIn == "hexBinary";
    const Expr sure = isOneOf(listed, isHex && spelled_ != Spelled::Plainly);
    // Only a time zone has several spellings in a date.
    const auto hasNoZone = [](const std::string& each) { return each.find_first_of("Z:") == std::string::npos; };
    const bool isExact =
        spelled_ == Spelled::Plainly || isHex || !hasSeveralSpellings(type_) ||
        ((type_.builtIn == "date" || type_.builtIn.starts_with('g')) && llvm::all_of(listed, hasNoZone)) ||
        (type_.builtIn == "base64Binary" && (text_.isConstant() || spelled_ != Spelled::Freely));
    facets_.push_back({"the enumeration", sure, isExact ? sure : mayEqualOneOf(listed)});
  }

  Expr mayEqualOneOf(const std::vector<std::string>& listed) const {
    if (type_.builtIn == "QName" || type_.builtIn == "NOTATION") {
      const std::vector<std::string> locals = mapToVector(
          listed, [](const std::string& each) { return literally(each.substr(each.find(':') + 1), false); });
      return matches(R"(([^:\s]+:)?()" + join(locals, "|") + ")");
    }
    if (!text_.isConstant()) {
      return {};
    }
    const std::string text = normalized(type_, text_.value().string());
    return Expr::boolean(llvm::any_of(listed, [&](const std::string& each) { return mayBeEqual(type_, text, each); }));
  }

  static bool mayBeEqual(const SimpleType& type, const std::string& left, const std::string& right) {
    if (type.builtIn == "duration") {
      return !isShorterDuration(left, right) && !isShorterDuration(right, left);
    }
    if (!type.members.empty() && !type.isList) {
      return llvm::any_of(type.members, [&](const SimpleType& member) { return mayBeEqual(member, left, right); });
    }
    const std::optional<std::string> key = valueKey(type, left);
    return key ? key == valueKey(type, right) : left == right || domainOf(type) == Domain::Text;
  }

  Facet hasItems(const std::string& name, Op op, int limit) const {
    const int counted = std::min(limit, mostCounted);
    const int least = op == Op::LessEqual ? 0 : counted;
    const std::string most = op == Op::GreaterEqual ? "" : std::to_string(std::max(counted - 1, 0));
    std::string pattern = R"(\S+(\s+\S+){)" + std::to_string(std::max(least - 1, 0)) + "," + most + "}";
    pattern = counted == 0 && op != Op::GreaterEqual ? "" : "(" + pattern + (least == 0 ? ")?" : ")");
    const Expr fits = matchesPosix(text_, inSpaces(toPosix(parsePattern(pattern, {}), &Pattern::sure)));
    return limit <= mostCounted ? Facet{name, fits, fits}
                                : Facet{name, Expr::boolean(op == Op::LessEqual) && fits, Expr()};
  }

  Facet hasLength(const std::string& name, Op op, int limit) const {
    const Expr length = Expr::apply(Op::Length, {normalText()});
    if (type_.builtIn != "base64Binary") {
      return Facet::exactly(
          name, Expr::apply(op, {length, Expr::number(Number(limit) * (type_.builtIn == "hexBinary" ? 2 : 1))}));
    }
    // Four characters hold three bytes, less one for each `=`.
    std::vector<Expr> ways;
    for (const int padding : {0, 1, 2}) {
      ways.push_back(matches("[!-<>-~]*" + std::string(padding, '=')) &&
                     Expr::apply(op, {length, Expr::number((Number(limit) + padding) * 4 / 3)}));
    }
    return {name, anyOf(ways), spelled_ == Spelled::Freely && !text_.isConstant() ? Expr() : anyOf(ways)};
  }

  void addLengths() {
    for (const auto& [facet, op] :
         {std::pair("length", Op::Equal), {"minLength", Op::GreaterEqual}, {"maxLength", Op::LessEqual}}) {
      const std::optional<int> limit = countFacet(type_, facet);
      if (limit && type_.builtIn != "QName" && type_.builtIn != "NOTATION") {
        const std::string name = facet + (" " + std::to_string(*limit));
        facets_.push_back(isListType(type_) ? hasItems(name, op, *limit) : hasLength(name, op, *limit));
      }
    }
  }

  Facet isWithinDuration(const std::string& name, Op op, const std::string& bound) const {
    const bool isLower = isLowerBound(op);
    const auto isInside = [&](const std::string& each) {
      return isLower ? isShorterDuration(bound, each) : isShorterDuration(each, bound);
    };
    if (text_.isConstant()) {
      const std::string text = trimmed(text_.value().string());
      const bool isOutside = isLower ? isShorterDuration(text, bound) : isShorterDuration(bound, text);
      return {name, Expr::boolean(isInside(text)), Expr::boolean(!isOutside)};
    }
    const std::string positive = "P[!-~]*[1-9][!-~]*";
    const std::string negative = "-" + positive;
    const std::string zero = "-?P[!-0:-~]*";
    const Expr isOnItsSide = matches(isLower ? positive : negative);
    if (isInside("PT0S")) {
      return {name, isOnItsSide || matches(zero), Expr()};
    }
    if (bound.find_first_of("123456789") != std::string::npos) {
      return {name, Expr::boolean(false), isOnItsSide};
    }
    return Facet::exactly(name, op == Op::Greater || op == Op::Less ? isOnItsSide : isOnItsSide || matches(zero));
  }

  void addRanges() {
    for (const auto& [op, facet] : rangeFacetsOf(type_)) {
      const std::string bound = (*facet)["value"];
      Facet within = Facet::unknown(facet->name.local + " " + bound);
      if (const std::optional<CalendarRange> range = calendarRange(type_.builtIn, op, bound)) {
        within = {within.name, matches(range->sure), matches(range->possible)};
      } else if (type_.builtIn == "duration") {
        within = isWithinDuration(within.name, op, bound);
      }
      if (within.sure != within.possible && (op == Op::GreaterEqual || op == Op::LessEqual)) {
        within.sure = within.sure || isOneOf({bound});
      }
      facets_.push_back(within);
    }
  }

  Facet anyMember() const {
    Facet any{"the union", Expr::boolean(false), Expr::boolean(false)};
    for (const SimpleType& member : type_.members) {
      const bool needsOthers =
          spelled_ == Spelled::Plainly &&
          (!type_.restrictions.empty() || !patternsOf(member).empty() || domainOf(member) == Domain::Truth);
      any = either(any, together(facetsOfSpelling(member, text_, needsOthers ? Spelled::Normalized : spelled_)));
    }
    return any;
  }

  Facet items() const {
    const SimpleType& item = type_.members.front();
    const Expr word = Expr::variable("item", Sort::string());
    const auto listOf = [&](const std::string& posix) {
      return matchesPosix(text_, inSpaces("((" + posix + ")(" + spaceInPosix + "+(" + posix + "))*)?"));
    };
    const Facet own = together(facetsOfSpelling(item, word, Spelled::AsOneWord));
    Facet all{"the type of the list's items"};
    for (const Expr& condition : own.possible.conjuncts()) {
      if (const std::optional<std::string> posix = asPosix(condition, word)) {
        all.possible = all.possible && listOf(*posix);
      }
    }
    for (const Expr& condition : own.sure.conjuncts()) {
      const std::optional<std::string> posix = asPosix(condition, word);
      if (!posix) {
        all.sure = listOf(someItems(item));
        break;
      }
      all.sure = all.sure && listOf(*posix);
    }
    return all;
  }

  /// A POSIX expression for some of the valid items.
  static std::string someItems(const SimpleType& item) {
    std::vector<std::string> valid = {"[a-[a]]"};
    for (const std::string& each : words(exampleText(item) + " 0 1 2 -1 " + join(item.enumeration, " "))) {
      if (isSurelyValid(item, each)) {
        valid.push_back(literally(each, false));
      }
    }
    // Between two valid numbers of one length, only a pattern or an enumeration can leave gaps.
    const bool hasNoGaps = isNumeric(domainOf(item)) && item.enumeration.empty() && patternsOf(item).empty();
    for (std::size_t zeros = 0; hasNoGaps && zeros < mostItemDigits; ++zeros) {
      if (isSurelyValid(item, "1" + std::string(zeros, '0')) && isSurelyValid(item, std::string(zeros + 1, '9'))) {
        valid.push_back("[1-9][0-9]{" + std::to_string(zeros) + "}");
      }
    }
    return toPosix(parsePattern(join(llvm::makeArrayRef(valid).drop_front(valid.size() > 1 ? 1 : 0).vec(), "|"), {}),
                   &Pattern::sure);
  }

  const SimpleType& type_;
  Domain domain_;
  Expr text_;
  Spelled spelled_;
  /// What has yet to be done to the text's white space.
  WhiteSpace spacing_;
  std::vector<Facet> facets_;
};

} // namespace

std::vector<Facet> facetsOfRestrictions(const SimpleType& type, const Expr& text, Spelled spelled) {
  return SpellingFacets(type, text, spelled).restrictions();
}

std::vector<Facet> facetsOfSpelling(const SimpleType& type, const Expr& text, Spelled spelled) {
  std::vector<Facet> facets = facetsOfRestrictions(type, text, spelled);
  if (!type.members.empty()) {
    facets.push_back(SpellingFacets(type, text, spelled).members());
  }
  return facets;
}

Facet matching(const std::string& name, const Expr& text, const Pattern& pattern) {
  constexpr int mostWrittenOut = 32;
  if (pattern.kind == Pattern::Kind::Repeat && pattern.parts.front().kind == Pattern::Kind::Class &&
      pattern.most > mostWrittenOut) {
    // As in `.{1,4000}`, the count is one of characters.
    const Expr length = Expr::apply(Op::Length, {text});
    const Expr fits = atLeast(length, Expr::number(pattern.least)) && atMost(length, Expr::number(pattern.most));
    return together(
        {matching(name, text, {.kind = Pattern::Kind::Repeat, .parts = pattern.parts}), {name, fits, fits}});
  }
  const std::string sure = toPosix(pattern, &Pattern::sure);
  const std::string possible = toPosix(pattern, &Pattern::possible);
  const Expr matchesSurely = matchesPosix(text, sure);
  return {name, matchesSurely, possible == sure ? matchesSurely : matchesPosix(text, possible)};
}

Facet hasFormOf(const std::string& builtIn, const Expr& text) {
  const Pattern* form = formOf(builtIn);
  return form != nullptr ? matching("the form of xsd:" + builtIn, text, *form) : Facet();
}

Pattern inAscii(const Pattern& pattern) {
  return withClasses(pattern, [](const Characters& members) { return intersection(members, {{'!', '~'}}); });
}

Expr isWhiteSpace(const Expr& text) {
  return matchesPosix(text, inSpaces(""));
}

} // namespace lowerc::xml
