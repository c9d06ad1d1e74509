#include "frontends/bpel/data/spellings.h"

#include "frontends/bpel/data/schema_input.h"
#include "ir/strings.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using namespace ir;
using Base = xml::SimpleType::Base;

namespace {

constexpr const char* integerForm = "[+-]?[0-9]+";
constexpr const char* decimalForm = "[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)";

Expr hasForm(const Expr& text, const std::string& form) {
  return Expr::apply(Op::Matches, {text, Expr::string("[[:space:]]*(" + form + ")[[:space:]]*")});
}

/// Nothing if it is no numeral, or too long for exact arithmetic.
std::optional<Number> readNumeral(llvm::StringRef text, bool mayHaveExponent) {
  constexpr int mostDigits = 18;
  const std::string exponentForm = mayHaveExponent ? "([eE][+-]?[0-9]+)?" : "";
  if (text.size() > mostDigits || !matches(text.str(), decimalForm + exponentForm)) {
    return std::nullopt;
  }
  const std::string lowered = text.lower();
  const auto [mantissa, written] = llvm::StringRef(lowered).split('e');
  Number value = Number::parse(mantissa.ltrim('+')).value_or(0);
  const Number exponent = Number::parse(written.ltrim('+')).value_or(0);
  if (exponent.abs() > mostDigits) {
    return std::nullopt;
  }
  for (Number done = 0; done < exponent.abs(); done = done + 1) {
    value = exponent > 0 ? value * 10 : value / 10;
  }
  return value;
}

} // namespace

Expr spellsValueOf(const Expr& text, const xml::SimpleType& type) {
  if (type.base == Base::String) {
    return isValid(asString(text), type);
  }
  if (type.base == Base::Boolean) {
    return text.sort().is(Sort::Kind::String) ? hasForm(text, "true|false|1|0")
                                              : isValid(asString(text), {.enumeration = {"true", "false", "1", "0"}});
  }
  xml::SimpleType ofNumbers = type;
  ofNumbers.base = Base::Decimal;
  if (text.sort().isNumeric()) {
    const bool mustBeWhole = type.base == Base::Integer && !text.sort().isWhole();
    return isValid(text, ofNumbers) && (mustBeWhole ? equal(text, Expr::apply(Op::Floor, {text})) : Expr());
  }
  const Expr spelled = asString(text);
  const Expr withoutPlus = Expr::apply(Op::Translate, {spelled, Expr::string("+"), Expr::string("")});
  const Expr isNumeral = hasForm(spelled, type.base == Base::Integer ? integerForm : decimalForm) &&
                         isValid(Expr::apply(Op::ToNumber, {withoutPlus}), ofNumbers);
  return isNumeral || hasFloatForm(text, type);
}

Expr hasFloatForm(const Expr& text, const xml::SimpleType& type) {
  if (type.base != Base::Float || !text.sort().is(Sort::Kind::String)) {
    return Expr::boolean(false);
  }
  return hasForm(text, std::string(decimalForm) + "[eE][+-]?[0-9]+|-?INF|NaN");
}

Expr respelled(const Expr& text, const xml::SimpleType& type) {
  if (!text.isConstant() || !text.value().isString()) {
    return text;
  }
  const llvm::StringRef bare = llvm::StringRef(text.value().string()).trim();
  if (type.base == Base::Boolean) {
    return textConstant(bare.str());
  }
  const bool isMisread = type.isXPathNumber && bare.find_first_of("+eE") != llvm::StringRef::npos;
  const std::optional<Number> number = isMisread ? readNumeral(bare, type.base == Base::Float) : std::nullopt;
  const bool isOfType = number && (type.base != Base::Integer || matches(bare.str(), integerForm));
  return isOfType ? Expr::number(*number) : text;
}

} // namespace lowerc::bpel
