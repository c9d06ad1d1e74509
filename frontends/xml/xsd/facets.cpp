#include "frontends/xml/xsd/facets.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::xml {

using namespace ir;

namespace {

const std::map<std::string, Op>& rangeFacets() {
  static const std::map<std::string, Op> facets = {{"minInclusive", Op::GreaterEqual},
                                                   {"minExclusive", Op::Greater},
                                                   {"maxInclusive", Op::LessEqual},
                                                   {"maxExclusive", Op::Less}};
  return facets;
}

/// As an expression of XML Schema; empty if any text will do, or if the values are numbers.
std::string formOf(const std::string& builtIn) {
  static const std::string zone = R"((Z|[+\-](0[0-9]|1[0-3]):[0-5][0-9]|[+\-]14:00)?)";
  static const std::string name = R"([\i-[:]][\c-[:]]*)";
  static const std::string year = "-?([1-9][0-9]{3,}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
  static const std::string month = "(0[1-9]|1[0-2])";
  static const std::string seconds = R"([0-9]+(\.[0-9]+)?S)";
  static const std::string time = "T([0-9]+H([0-9]+M)?(" + seconds + ")?|[0-9]+M(" + seconds + ")?|" + seconds + ")";
  static const std::string token = R"((\S+( \S+)*)?)";
  static const std::map<std::string, std::string> forms = {
      {"normalizedString", R"([^\t\n\r]*)"},
      {"token", token},
      {"anyURI", token},
      {"language", "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"},
      {"Name", R"(\i\c*)"},
      {"NMTOKEN", R"(\c+)"},
      {"NMTOKENS", R"(\c+( \c+)*)"},
      {"NCName", name},
      {"ID", name},
      {"IDREF", name},
      {"ENTITY", name},
      {"IDREFS", name + "( " + name + ")*"},
      {"ENTITIES", name + "( " + name + ")*"},
      {"QName", name + "(:" + name + ")?"},
      {"NOTATION", name + "(:" + name + ")?"},
      {"hexBinary", "([0-9a-fA-F]{2})*"},
      {"base64Binary", "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)?"},
      {"duration", "-?P(([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)(" + time + ")?|" + time + ")"},
      {"gYear", year + zone},
      {"gYearMonth", year + "-" + month + zone},
      {"gMonth", "--" + month + zone},
      {"gDay", "---(0[1-9]|[12][0-9]|3[01])" + zone},
      {"gMonthDay", "--(" + month + "-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)" + zone}};
  return forms.contains(builtIn) ? forms.at(builtIn) : "";
}

Expr matching(const Expr& text, const std::string& posix) {
  return posix.empty() ? equal(text, Expr::string("")) : Expr::apply(Op::Matches, {text, Expr::string(posix)});
}

Number powerOfTen(int exponent) {
  return exponent == 0 ? Number(1) : powerOfTen(exponent - 1) * 10;
}

class FacetList {
public:
  FacetList(const SimpleType& type, Expr value, std::optional<std::string> written)
      : type_(type), domain_(domainOf(type)), value_(std::move(value)), written_(std::move(written)) {}

  std::vector<Facet> run() {
    addEnumeration();
    addPatterns();
    if (domain_ == Domain::Text) {
      addLengths();
      addMembers();
    } else if (domain_ != Domain::Truth) {
      for (const auto& [op, bound] : boundsOf(type_)) {
        add("the bound " + std::string(spelling(op)) + " " + spellValue(domain_, bound),
            Expr::apply(op, {value_, Expr::number(bound)}));
      }
      addDigits();
    }
    return std::move(facets_);
  }

private:
  void add(const std::string& name, const Expr& condition) { facets_.push_back({name, condition, condition}); }
  void addUnknown(const std::string& name) { facets_.push_back({name, Expr::boolean(false), Expr()}); }

  void addEnumeration() {
    std::vector<Expr> options;
    for (const std::string& each : type_.enumeration) {
      if (const std::optional<Value> option = parseValue(domain_, normalized(type_, each))) {
        options.push_back(equal(value_, Expr::constant(*option)));
      }
    }
    if (!type_.enumeration.empty()) {
      add("the enumeration", anyOf(options));
    }
  }

  void addPatterns() {
    for (const auto& [name, pattern] : patternsOf(type_)) {
      const std::string sure = toPosix(pattern, &Pattern::sure);
      if (domain_ == Domain::Text || written_) {
        const Expr text = domain_ == Domain::Text ? value_ : Expr::string(trimmed(written_.value_or("")));
        facets_.push_back({name, matching(text, sure), matching(text, toPosix(pattern, &Pattern::possible))});
      } else if (domain_ == Domain::Integer) {
        // Another spelling of the number may match where the plain one does not.
        facets_.push_back({name, matching(Expr::apply(Op::ToString, {value_}), sure), Expr()});
      } else {
        addUnknown(name);
      }
    }
  }

  /// In the type's own unit.
  std::optional<Expr> length() const {
    Expr characters = Expr::apply(Op::Length, {value_});
    if (type_.builtIn == "hexBinary") {
      return Expr::apply(Op::Divide, {characters, Expr::number(2)});
    }
    if (type_.builtIn == "base64Binary") {
      const Expr padding = ifThenElse(matching(value_, ".*=="), Expr::number(2),
                                      ifThenElse(matching(value_, ".*="), Expr::number(1), Expr::number(0)));
      return Expr::apply(Op::Subtract, {Expr::apply(Op::Multiply, {characters, Expr::number(Number(3) / 4)}), padding});
    }
    if (!type_.isList && !type_.builtIn.ends_with('S')) {
      return characters;
    }
    if (!value_.isConstant()) {
      return std::nullopt;
    }
    return Expr::number(static_cast<std::int64_t>(words(value_.value().string()).size()));
  }

  void addLengths() {
    for (const auto& [name, op] :
         {std::pair("length", Op::Equal), {"minLength", Op::GreaterEqual}, {"maxLength", Op::LessEqual}}) {
      const std::optional<int> limit = countFacet(type_, name);
      if (const std::optional<Expr> actual = limit ? length() : std::nullopt; actual && limit) {
        add(name + (" " + std::to_string(*limit)), Expr::apply(op, {*actual, Expr::number(*limit)}));
      } else if (limit) {
        addUnknown(name);
      }
    }
    for (const Node* restriction : type_.restrictions) {
      for (const std::unique_ptr<Node>& facet : restriction->children) {
        if (rangeFacets().contains(facet->name.local)) {
          const Expr isTheEnd = equal(value_, Expr::string((*facet)["value"]));
          facets_.push_back(
              {facet->name.local, isTheEnd && Expr::boolean(facet->name.local.ends_with("Inclusive")), {}});
        }
      }
    }
  }

  Facet asMember(const SimpleType& member, const Expr& text) const {
    Facet whole;
    if (!text.isConstant() && (type_.isList || domainOf(member) != Domain::Text)) {
      return {"", Expr::boolean(false), Expr()};
    }
    for (const Facet& each : text.isConstant() ? doubtsAbout(member, text.value().string()) : facetsOf(member, text)) {
      whole = {"", whole.sure && each.sure, whole.possible && each.possible};
    }
    return whole;
  }

  void addMembers() {
    if (type_.isList && !type_.members.empty()) {
      std::vector<Expr> items = {value_};
      if (value_.isConstant()) {
        items.clear();
        llvm::transform(words(value_.value().string()), std::back_inserter(items), Expr::string);
      }
      for (const Expr& item : items) {
        facets_.emplace_back(asMember(type_.members.front(), item)).name = "the type of the list's items";
      }
    } else if (!type_.members.empty()) {
      Facet any{"the union", Expr::boolean(false), Expr::boolean(false)};
      for (const SimpleType& member : type_.members) {
        const Facet own = asMember(member, value_);
        any = {any.name, any.sure || own.sure, any.possible || own.possible};
      }
      facets_.push_back(any);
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

} // namespace

std::vector<std::pair<std::string, Pattern>> patternsOf(const SimpleType& type) {
  std::vector<std::pair<std::string, Pattern>> patterns;
  if (const std::string form = formOf(type.builtIn); !form.empty()) {
    patterns.emplace_back("the form of xsd:" + type.builtIn, parsePattern(form, {}));
  } else if (const std::string spaced = normalized(type, " \t"); spaced != " \t" && domainOf(type) == Domain::Text) {
    patterns.emplace_back("whiteSpace", parsePattern(formOf(spaced.empty() ? "token" : "normalizedString"), {}));
  }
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
    } else if (text.starts_with('-') != (op == Op::Greater || op == Op::GreaterEqual) ||
               text.find("e-") != std::string::npos || text.find("E-") != std::string::npos) {
      // A far bound on its own side excludes none of the values that the model has.
      throw Error(code::limit, place, "the bound " + inQuotes(text) + " has too many digits");
    }
  };
  if (isMoment(domain)) {
    add(Op::GreaterEqual, calendar.at(domain).first, {});
    add(Op::LessEqual, calendar.at(domain).second, {});
  }
  for (const Node* restriction : type.restrictions) {
    for (const std::unique_ptr<Node>& facet : restriction->children) {
      if (rangeFacets().contains(facet->name.local)) {
        add(rangeFacets().at(facet->name.local), (*facet)["value"], facet->place);
      }
    }
  }
  return bounds;
}

std::vector<Facet> facetsOf(const SimpleType& type, const Expr& value, const std::optional<std::string>& written) {
  return FacetList(type, value, written).run();
}

std::vector<Facet> doubtsAbout(const SimpleType& type, const std::string& text) {
  std::string plain = normalized(type, text);
  if (type.builtIn == "base64Binary") {
    std::erase(plain, ' ');
  }
  const Domain domain = domainOf(type);
  const std::optional<Value> value = parseValue(domain, plain);
  if (!value) {
    const bool mayBeValid = isBeyondModel(domain, plain);
    if (mayBeValid && !isMoment(domain) && type.restrictions.empty() && type.bounds.empty()) {
      return {};
    }
    return {{"the form of xsd:" + type.builtIn, Expr::boolean(false), Expr::boolean(mayBeValid)}};
  }
  std::vector<Facet> doubts = facetsOf(type, Expr::constant(*value), plain);
  std::erase_if(doubts, [](const Facet& each) { return each.sure.isTrue(); });
  return doubts;
}

} // namespace lowerc::xml
