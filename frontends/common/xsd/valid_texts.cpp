// Texts of simple types: choosing one, approximating one, and telling whether one is valid.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/facets.h"
#include "frontends/common/xsd/input.h"
#include "frontends/common/xsd/validity.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// A double tells apart all numerals of so many digits.
constexpr int safeDigits = 15;

int significantDigits(const Number& number) {
  std::string digits = number.abs().str();
  std::erase(digits, '.');
  return static_cast<int>(digits.size() - std::min(digits.size(), digits.find_first_not_of('0')));
}

bool mayRound(const SimpleType& type) {
  const Domain domain = domainOf(type);
  if (!isNumeric(domain)) {
    return llvm::any_of(type.members, mayRound);
  }
  if (!type.enumeration.empty()) {
    return llvm::any_of(type.enumeration, [&](const std::string& each) {
      const std::optional<Value> value = parseValue(domain, each);
      return value && significantDigits(value->number()) > safeDigits;
    });
  }
  const int decimals =
      domain == Domain::Integer ? 0 : std::min(safeDigits + 1, countFacet(type, "fractionDigits").value_or(unbounded));
  const auto roundsToIt = [&](const std::pair<Op, Number>& bound) {
    return (bound.first == Op::Less || bound.first == Op::Greater) && bound.second != 0 &&
           significantDigits(bound.second.abs().floor()) + decimals > safeDigits;
  };
  return countFacet(type, "totalDigits").value_or(unbounded) > safeDigits && llvm::any_of(boundsOf(type), roundsToIt);
}

/// The texts of a type that a use can tell apart, in one sort.
class OfferedTexts {
public:
  OfferedTexts(const SimpleType& type, Use use, bool keepsString) : type_(type), domain_(domainOf(type)) {
    const bool isPlainKind = domain_ != Domain::Text && !isMoment(domain_);
    const bool isBare = type.restrictions.empty() && type.enumeration.empty() && type.members.empty();
    if (use == Use::Spelling || (use < Use::TypedValue && isBare && formOf(type.builtIn) == nullptr)) {
      spelled_ = Spelled::Freely;
    } else if ((isPlainKind && !patternsOf(type).empty()) || (domain_ == Domain::Truth && use >= Use::Number)) {
      // A pattern may ask for a spelling that is not the plain one. And `1` is a number, but `true` is none.
      spelled_ = Spelled::AsOneWord;
    }
    if (domain_ == Domain::Float) {
      // XPath 1.0 reads `INF` as it does `NaN`.
      const bool hasNaN = isSurelyValid(type, "NaN");
      isFinite_ = type.enumeration.empty() && (use < Use::Number || (use == Use::Number && hasNaN));
      keepsString =
          keepsString || hasNaN || (!isFinite_ && (isSurelyValid(type, "INF") || isSurelyValid(type, "-INF")));
    }
    if (isPlainKind && !keepsString && spelled_ == Spelled::Plainly) {
      sort_ = domain_ == Domain::Truth     ? Sort::boolean()
              : domain_ == Domain::Integer ? Sort::integer()
                                           : Sort::decimal();
    }
  }

  const Sort& sort() const { return sort_; }

  Facet holdsOf(const Expr& text) const {
    if (!sort_.is(Sort::Kind::String)) {
      return together(facetsOf(type_, text));
    }
    std::vector<Facet> facets = facetsOfSpelling(type_, text, spelled_);
    if (isFinite_) {
      facets.push_back(Facet::exactly("", !equal(text, Expr::string("INF")) && !equal(text, Expr::string("-INF"))));
    }
    return together(facets);
  }

  /// One that is surely offered, if one is found.
  std::optional<Expr> example() const {
    std::string text = normalized(type_, exampleText(type_));
    const std::optional<Value> value = isMoment(domain_) ? std::nullopt : parseValue(domain_, text);
    if (value && spelled_ == Spelled::Plainly) {
      text = spellValue(domain_, *value);
    }
    const Expr constant =
        sort_.is(Sort::Kind::String) ? Expr::string(text) : Expr::constant(value.value_or(Value::defaultOf(sort_)));
    return holdsOf(constant).sure.isTrue() ? std::optional(constant) : std::nullopt;
  }

private:
  const SimpleType& type_;
  Domain domain_;
  Spelled spelled_ = Spelled::Plainly;
  bool isFinite_ = false;
  Sort sort_ = Sort::string();
};

Unknown unknownValues(const InputSite& site, const std::string& facet) {
  const std::string subject = inQuotes(site.qualifier + site.path);
  if (!site.whyUndefined.empty()) {
    return {site.whyUndefined + ", so the values of " + subject + " are not known", site.place, true};
  }
  return {subject + " is restricted by " + facet + ", which is not applied exactly", site.place};
}

/// Where only emptiness is asked, two constants do.
Expr chooseEmptiness(const SimpleType& type, const TextWish& wish, const InputSite& site, Choices& choices) {
  const Facet empty = together(unsureFacets(type, ""));
  const std::string example = exampleText(type);
  if (example.empty() && !isSurelyValid(type, " ") && type.enumeration.size() <= 1) {
    return Expr::string("");
  }
  const auto listed = llvm::find_if(type.enumeration, [](const std::string& each) { return !each.empty(); });
  const Expr filled = Expr::string(!example.empty() ? example : listed != type.enumeration.end() ? *listed : " ");
  if (wish.mayBeEmpty || empty.sure.isTrue()) {
    return ifThenElse(choices.choose(site.path + " is empty", Sort::boolean()), Expr::string(""), filled);
  }
  return empty.possible.isFalse() ? filled
                                  : ifThenElse(choices.approximate(Sort::boolean(), unknownValues(site, empty.name)),
                                               Expr::string(""), filled);
}

Facet validityOfNumber(const Expr& number, const SimpleType& type) {
  const Domain domain = domainOf(type);
  if (!isNumeric(domain)) {
    return together(facetsOfSpelling(type, asString(number), Spelled::Freely));
  }
  std::vector<Facet> facets =
      patternsOf(type).empty() ? facetsOf(type, number) : facetsOfSpelling(type, asString(number), Spelled::Freely);
  if (domain == Domain::Integer && !number.sort().isWhole()) {
    facets.push_back(Facet::exactly("", equal(number, Expr::apply(Op::Floor, {number}))));
  }
  return together(facets);
}

Facet validityOfText(const Expr& text, const SimpleType& type) {
  if (text.isConstant()) {
    return together(unsureFacets(type, asString(text).value().string()));
  }
  if (text.is(Op::IfThenElse)) {
    const Facet then = validityOfText(text[1], type);
    const Facet otherwise = validityOfText(text[2], type);
    return {then.name.empty() ? otherwise.name : then.name, ifThenElse(text[0], then.sure, otherwise.sure),
            ifThenElse(text[0], then.possible, otherwise.possible)};
  }
  if (text.sort().is(Sort::Kind::Bool)) {
    return validityOfText(asString(text), type);
  }
  if (text.sort().isNumeric() || (text.is(Op::ToString) && text[0].sort().isNumeric())) {
    return validityOfNumber(text.sort().isNumeric() ? text : text[0], type);
  }
  return together(facetsOfSpelling(type, text, Spelled::Freely));
}

Lexical chooseText(const SimpleType& type, const TextWish& wish, const InputSite& site, Choices& choices) {
  const SimpleType* certain = !type.isUnknown() && (!wish.mayBeEmpty || isSurelyValid(type, "")) ? &type : nullptr;
  const bool rounds = mayRound(type);
  if (wish.use == Use::Emptiness) {
    return {chooseEmptiness(type, wish, site, choices), certain};
  }
  const OfferedTexts offered(type, wish.use, wish.keepsString || wish.mayBeEmpty);
  const bool isTested = wish.use >= Use::Truth;
  const auto orEmpty = [&](const Expr& condition, const Expr& text) {
    return wish.mayBeEmpty ? condition || isEmptyText(text) : condition;
  };
  // The built-in types have values, but facets may leave none, or none that is known for sure.
  const bool hasSureValues =
      (type.restrictions.empty() && type.enumeration.empty() && !type.builtIn.empty()) || offered.example();
  const Facet any = offered.holdsOf(Expr::variable("text", offered.sort()));
  const bool isExact = any.sure == any.possible;
  if (!hasSureValues && !isExact && isTested) {
    const Expr approximated = choices.approximate(offered.sort(), unknownValues(site, any.name));
    choices.assume(!wish.present || orEmpty(offered.holdsOf(approximated).possible, approximated));
    return {approximated, certain, rounds};
  }
  Expr text = choices.choose(site.path, offered.sort());
  const Facet valid = offered.holdsOf(text);
  choices.assume(hasSureValues ? orEmpty(valid.sure, text) : !wish.present || orEmpty(valid.possible, text));
  if (wish.avoidsDefault && !isTested && isPlentiful(type)) {
    // Here the default is no different from any other value, but abstract-data cannot know that only missing data
    // holds it, and would try it for every such text.
    choices.assume(!equal(text, Expr::constant(Value::defaultOf(offered.sort()))));
  }
  if (!isExact && isTested) {
    Unknown unknown = unknownValues(site, any.name);
    unknown.isQuiet = true;
    // With a real choice between the two, a run that has a sure value stays exact.
    const Expr isOther = choices.choose(site.path + " is in doubt", Sort::boolean());
    const Expr approximated = choices.approximate(offered.sort(), unknown);
    text = ifThenElse(isOther && offered.holdsOf(approximated).possible, approximated, text);
  }
  return {text, certain, rounds};
}

Lexical approximateText(const SimpleType& type, Use use, bool keepsString, const Unknown& unknown, Choices& choices) {
  const OfferedTexts offered(type, use, keepsString);
  const Expr approximated = choices.approximate(offered.sort(), unknown);
  const Expr isPossible = offered.holdsOf(approximated).possible;
  const std::optional<Expr> example = isPossible.isTrue() ? approximated : offered.example();
  return {ifThenElse(isPossible, approximated, example.value_or(approximated)),
          example && !type.isUnknown() ? &type : nullptr, mayRound(type)};
}

/// A type with a facet that cannot be read, such as a pattern of another dialect, is taken as one that is not known.
template <class Work>
auto withReadable(const SimpleType& type, const Work& work) {
  try {
    return work(type);
  } catch (const Error&) {
    return work(unknownTextType());
  }
}

} // namespace

const SimpleType& whiteSpaceType() {
  static const SimpleType type{.enumeration = {""}, .builtIn = "token"};
  return type;
}

Lexical chooseValidText(const SimpleType& type, const TextWish& wish, const InputSite& site, Choices& choices) {
  return withReadable(type, [&](const SimpleType& own) { return chooseText(own, wish, site, choices); });
}

Lexical approximateValidText(const SimpleType& type, Use use, bool keepsString, const Unknown& unknown,
                             Choices& choices) {
  return withReadable(type,
                      [&](const SimpleType& own) { return approximateText(own, use, keepsString, unknown, choices); });
}

Expr isValidText(const Lexical& text, const SimpleType& type, const Place& place, Choices& choices) {
  if (text.type != nullptr && isNarrower(*text.type, type)) {
    return {};
  }
  const Facet valid = withReadable(type, [&](SimpleType own) {
    // Input of these types keeps to its bounds as it is written, and so must be judged.
    own.roundsFirst = domainOf(own) == Domain::Float && (text.type == nullptr || domainOf(*text.type) != Domain::Float);
    return validityOfText(text.value, own);
  });
  if (valid.sure == valid.possible) {
    return valid.sure;
  }
  const Unknown unknown{"whether a text meets " + valid.name + " is not always known", place, !valid.sure.isFalse()};
  return valid.sure || (valid.possible && choices.approximate(Sort::boolean(), unknown));
}

} // namespace lowerc::xml
