#include "frontends/common/xsd/facets.h"

#include "ir/core/doubles.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cmath>
#include <sstream>

namespace lowerc::xml {

using namespace ir;

namespace {

Number powerOfTen(int exponent) {
  return exponent == 0 ? Number(1) : powerOfTen(exponent - 1) * 10;
}

/// The bound on a written number that has the effect of `bound` on the nearest `Real`.
template <class Real>
Number boundBeforeRounding(Op op, const Number& bound) {
  const bool isUpwards = op == Op::LessEqual || op == Op::Greater;
  const auto nearest = static_cast<Real>(nearestDouble(bound));
  const Real next = std::nextafter(nearest, (isUpwards ? 1 : -1) * std::numeric_limits<Real>::infinity());
  std::ostringstream halfway;
  halfway.precision(std::numeric_limits<Real>::max_digits10 + 4);
  halfway << (static_cast<long double>(nearest) + next) / 2;
  // Next to zero, it has more digits than a number holds.
  const std::optional<Value> value = parseValue(Domain::Float, halfway.str());
  return value ? value->number() : bound;
}

/// For the domains other than text.
class FacetList {
public:
  FacetList(const SimpleType& type, Expr value, std::optional<std::string> written)
      : type_(type), domain_(domainOf(type)), value_(std::move(value)), written_(std::move(written)) {}

  std::vector<Facet> run() {
    facets_ = unmodelledFacetsOf(type_);
    addEnumeration();
    addPatterns();
    if (domain_ != Domain::Truth) {
      for (const auto& [op, bound] : boundsOf(type_)) {
        add("the bound " + std::string(spelling(op)) + " " + spellValue(domain_, bound),
            Expr::apply(op, {value_, Expr::number(bound)}));
      }
      addDigits();
    }
    return std::move(facets_);
  }

private:
  void add(const std::string& name, const Expr& condition) { facets_.push_back(Facet::exactly(name, condition)); }

  void addEnumeration() {
    std::vector<Expr> options;
    for (const std::string& each : type_.enumeration) {
      if (const std::optional<Value> option = parseValue(domain_, normalized(type_, each))) {
        options.push_back(written_ ? Expr::boolean(valueKey(type_, *written_) == valueKey(type_, each))
                                   : equal(value_, Expr::constant(*option)));
      }
    }
    if (!type_.enumeration.empty()) {
      add("the enumeration", anyOf(options));
    }
  }

  void addPatterns() {
    for (const auto& [name, pattern] : patternsOf(type_)) {
      if (written_) {
        facets_.push_back(matching(name, Expr::string(trimmed(*written_)), pattern));
      } else if (domain_ == Domain::Integer) {
        // Another spelling of the number may match where the plain one does not.
        facets_.push_back({name, matching(name, Expr::apply(Op::ToString, {value_}), inAscii(pattern)).sure, Expr()});
      } else {
        facets_.push_back(Facet::unknown(name));
      }
    }
  }

  Expr hasDecimals(int count) const {
    const Expr shifted = Expr::apply(Op::Multiply, {value_, Expr::number(powerOfTen(count))});
    return domain_ == Domain::Integer ? Expr() : equal(Expr::apply(Op::Floor, {shifted}), shifted);
  }

  void addDigits() {
    constexpr int mostDigits = 30;
    const std::optional<int> fraction = countFacet(type_, "fractionDigits");
    if (fraction) {
      facets_.push_back({"fractionDigits " + std::to_string(*fraction),
                         hasDecimals(std::min(*fraction, mostDigits / 2)),
                         *fraction <= mostDigits / 2 ? hasDecimals(*fraction) : Expr()});
    }
    if (const std::optional<int> total = countFacet(type_, "totalDigits")) {
      const int digits = std::min(*total, mostDigits);
      const int wanted = domain_ == Domain::Integer ? 0 : std::min(digits, fraction.value_or(digits));
      std::vector<Expr> ways;
      for (int decimals = 0; decimals <= std::min(wanted, mostDigits / 2); ++decimals) {
        const Number limit = powerOfTen(digits - decimals);
        ways.push_back(hasDecimals(decimals) && Expr::apply(Op::Less, {value_, Expr::number(limit)}) &&
                       Expr::apply(Op::Greater, {value_, Expr::number(-limit)}));
      }
      const bool isExact = *total <= mostDigits && wanted <= mostDigits / 2;
      facets_.push_back({"totalDigits " + std::to_string(*total), anyOf(ways), isExact ? anyOf(ways) : Expr()});
    }
  }

  const SimpleType& type_;
  Domain domain_;
  Expr value_;
  std::optional<std::string> written_;
  std::vector<Facet> facets_;
};

bool isDerivedBuiltIn(const std::string& name, const std::string& ancestor) {
  return !name.empty() && (name == ancestor || isDerivedBuiltIn(builtInBaseOf(name), ancestor));
}

/// What is unsure about the members of a union, or the items of a list, which can be told better one by one.
Facet membersAllow(const SimpleType& type, const std::string& text) {
  std::vector<Facet> unsure;
  if (type.isList) {
    for (const std::string& item : words(text)) {
      llvm::append_range(unsure, unsureFacets(type.members.front(), item));
    }
    return {"the type of the list's items", together(unsure).sure, together(unsure).possible};
  }
  Facet any{"the union", Expr::boolean(false), Expr::boolean(false)};
  for (const SimpleType& member : type.members) {
    any = either(any, together(unsureFacets(member, text)));
  }
  return any;
}

std::vector<Facet> facetsOfWritten(const SimpleType& type, const std::string& text) {
  const Domain domain = domainOf(type);
  std::string plain = normalized(type, text);
  if (type.builtIn == "base64Binary") {
    std::erase(plain, ' ');
  }
  if (!type.members.empty()) {
    std::vector<Facet> facets = facetsOfRestrictions(type, Expr::string(plain), Spelled::Freely);
    facets.push_back(membersAllow(type, text));
    return facets;
  }
  const std::optional<Value> value = parseValue(domain, plain);
  if (domain != Domain::Text && value) {
    std::vector<Facet> facets = facetsOf(type, Expr::constant(*value), plain);
    facets.push_back(hasFormOf(type.builtIn, Expr::string(plain)));
    return facets;
  }
  if (domain == Domain::Text || isMoment(domain) || !isBeyondModel(domain, plain) ||
      plain.find('N') != std::string::npos) {
    return facetsOfSpelling(type, Expr::string(plain), Spelled::Freely);
  }
  // It has more digits than a number holds.
  return {{"the range of xsd:" + type.builtIn,
           Expr::boolean(type.restrictions.empty() && type.bounds.empty() && type.enumeration.empty()), Expr()}};
}

} // namespace

Facet together(const std::vector<Facet>& facets) {
  std::vector<Expr> sure;
  std::vector<Expr> possible;
  std::string name;
  for (const Facet& facet : facets) {
    sure.push_back(facet.sure);
    possible.push_back(facet.possible);
    if (name.empty() && facet.sure != facet.possible) {
      name = facet.name;
    }
  }
  return {name, allOf(sure), allOf(possible)};
}

std::vector<Facet> unmodelledFacetsOf(const SimpleType& type) {
  std::vector<Facet> facets;
  for (const Node* restriction : type.restrictions) {
    for (const char* name : {"assertion", "explicitTimezone"}) {
      if (restriction->first(name) != nullptr) {
        facets.push_back(Facet::unknown(std::string("the facet ") + name));
      }
    }
  }
  return facets;
}

std::vector<std::pair<Op, const Node*>> rangeFacetsOf(const SimpleType& type) {
  std::vector<std::pair<Op, const Node*>> facets;
  for (const Node* restriction : type.restrictions) {
    for (const std::unique_ptr<Node>& facet : restriction->children) {
      if (const Op* op = comparisonOfFacet(*facet)) {
        facets.emplace_back(*op, facet.get());
      }
    }
  }
  return facets;
}

std::vector<std::pair<std::string, Pattern>> patternsOf(const SimpleType& type) {
  std::vector<std::pair<std::string, Pattern>> patterns;
  for (const Node* restriction : type.restrictions) {
    Pattern choice{Pattern::Kind::Choice};
    std::vector<std::string> texts;
    for (const Node* facet : restriction->all("pattern")) {
      if (const Attribute* value = facet->find("value")) {
        choice.parts.push_back(parsePattern(value->value, value->place));
        texts.push_back(value->value);
      }
    }
    if (!texts.empty()) {
      patterns.emplace_back("the pattern " + join(texts, "|"), texts.size() == 1 ? choice.parts.front() : choice);
    }
  }
  return patterns;
}

std::optional<int> countFacet(const SimpleType& type, const std::string& name) {
  for (const Node* restriction : llvm::reverse(type.restrictions)) {
    if (const Node* facet = restriction->first(name)) {
      std::uint64_t count = 0;
      if (llvm::StringRef((*facet)["value"]).ltrim('+').getAsInteger(10, count)) {
        throw Error(code::invalidDocument, facet->place, "<" + name + "> needs a count as its value");
      }
      return static_cast<int>(std::min<std::uint64_t>(count, unbounded));
    }
  }
  return std::nullopt;
}

std::vector<std::pair<Op, Number>> boundsOf(const SimpleType& type) {
  static const std::map<Domain, std::pair<const char*, const char*>> calendar = {
      {Domain::Date, {"0001-01-01", "9999-12-31"}},
      {Domain::DateTime, {"0001-01-01T00:00:00", "9999-12-31T23:59:59.999999999"}},
      {Domain::Time, {"00:00:00", "23:59:59.999999999"}}};
  const Domain domain = domainOf(type);
  std::vector<std::pair<Op, Number>> bounds = builtInType(type.builtIn).value_or(SimpleType()).bounds;
  const auto add = [&](Op op, const std::string& text, const Place& place) {
    const std::optional<Value> bound = locatedAt(place, [&] { return parseValue(domain, text); });
    if (bound && bound->isNumber()) {
      bounds.emplace_back(op, bound->number());
    } else if (!isBeyondModel(domain, text)) {
      throw Error(code::invalidDocument, place, inQuotes(text) + " is no value of xsd:" + type.builtIn);
    } else if (text.starts_with('-') != isLowerBound(op) || text.find("e-") != std::string::npos ||
               text.find("E-") != std::string::npos) {
      // A far bound on its own side excludes none of the values that the model has.
      throw Error(code::limit, place, "the bound " + inQuotes(text) + " has too many digits");
    }
  };
  if (isMoment(domain)) {
    add(Op::GreaterEqual, calendar.at(domain).first, {});
    add(Op::LessEqual, calendar.at(domain).second, {});
  }
  for (const auto& [op, facet] : rangeFacetsOf(type)) {
    add(op, (*facet)["value"], facet->place);
  }
  if (type.roundsFirst) {
    for (auto& [op, bound] : bounds) {
      bound = type.builtIn == "float" ? boundBeforeRounding<float>(op, bound) : boundBeforeRounding<double>(op, bound);
    }
  }
  return bounds;
}

bool isPlentiful(const SimpleType& type) {
  const auto isNear = [](const std::pair<Op, Number>& bound) {
    return isLowerBound(bound.first) ? bound.second > 1 : bound.second < INT16_MAX;
  };
  const auto isShort = [&](const char* facet) { return countFacet(type, facet).value_or(unbounded) < 3; };
  const auto hasPattern = [](const Node* restriction) { return restriction->first("pattern") != nullptr; };
  if (!type.enumeration.empty() || type.base == SimpleType::Base::Boolean || llvm::any_of(type.bounds, isNear) ||
      isShort("length") || isShort("maxLength") || isShort("totalDigits") ||
      llvm::any_of(type.restrictions, hasPattern)) {
    return false;
  }
  return type.members.empty() || llvm::any_of(type.members, isPlentiful);
}

bool isNarrower(const SimpleType& type, const SimpleType& other) {
  const bool isUnrestricted = other.restrictions.empty() && other.enumeration.empty();
  if (isUnrestricted && (other.builtIn == "anySimpleType" || isDerivedBuiltIn("token", other.builtIn))) {
    return true;
  }
  if (isUnrestricted && other.members.empty()) {
    return isDerivedBuiltIn(type.builtIn, other.builtIn) ||
           (other.base == SimpleType::Base::Float && type.base > SimpleType::Base::Boolean);
  }
  const auto isListed = [&](const std::string& each) { return llvm::is_contained(other.enumeration, each); };
  return !type.isUnknown() && type.builtIn == other.builtIn && type.variety == other.variety &&
         whiteSpaceOf(type) == whiteSpaceOf(other) && type.restrictions.size() >= other.restrictions.size() &&
         std::equal(other.restrictions.begin(), other.restrictions.end(), type.restrictions.begin()) &&
         (other.enumeration.empty() || (!type.enumeration.empty() && llvm::all_of(type.enumeration, isListed)));
}

std::vector<Facet> facetsOf(const SimpleType& type, const Expr& value, const std::optional<std::string>& written) {
  return domainOf(type) == Domain::Text ? facetsOfSpelling(type, value, Spelled::Normalized)
                                        : FacetList(type, value, written).run();
}

std::vector<Facet> unsureFacets(const SimpleType& type, const std::string& text) {
  std::vector<Facet> unsure = facetsOfWritten(type, text);
  std::erase_if(unsure, [](const Facet& each) { return each.sure.isTrue(); });
  return unsure;
}

} // namespace lowerc::xml
