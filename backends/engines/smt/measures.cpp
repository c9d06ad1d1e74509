// What the tests that a string passes say about its length, and about the number that it spells.
#include "backends/engines/smt/string_encoding.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

constexpr int longestString = 256;
constexpr int mostDigits = 20;

Expr lengthIs(Op comparison, const Number& length) {
  return Expr::apply(comparison, {Expr::apply(Op::Length, {subjectOfTests()}), Expr::number(length)});
}

Expr isNumeralLike(const std::string& pattern) {
  return matchesPattern("[ \t\r\n]*" + pattern + "[ \t\r\n]*");
}

bool entails(StringSolver& strings, StringSolver::Constraints demands, const Expr& test) {
  if (const auto [entry, isNew] = demands.try_emplace(strings.numberOf(test), false); !isNew) {
    return entry->second;
  }
  const StringSolver::Found& found = strings.find(demands, 1);
  return found.isComplete && found.strings.empty();
}

/// The least number up to `most` with the property, which all larger ones have too.
std::optional<int> leastWith(int most, const std::function<bool(int)>& property) {
  if (!property(most)) {
    return std::nullopt;
  }
  const auto numbers = llvm::seq(0, most);
  return *llvm::partition_point(numbers, std::not_fn(property));
}

Number tenToThe(int exponent) {
  return exponent == 0 ? Number(1) : tenToThe(exponent - 1) * 10;
}

Limits limitsOfLength(const std::function<bool(const Expr&)>& isEntailed) {
  const auto slack =
      leastWith(longestString, [&](int each) { return isEntailed(lengthIs(Op::GreaterEqual, longestString - each)); });
  return {.least = slack ? longestString - *slack : 0,
          .most = leastWith(longestString, [&](int each) { return isEntailed(lengthIs(Op::LessEqual, each)); })};
}

Limits limitsOfNumber(const std::function<bool(const Expr&)>& isEntailed) {
  const auto upTo = [](int digits) { return digits == 0 ? "" : "[0-9]{0," + std::to_string(digits) + "}"; };
  const auto areAll = [&](const std::string& pattern) { return isEntailed(isNumeralLike("[-+]?" + pattern)); };
  Limits limits;
  if (const auto places = leastWith(mostDigits, [&](int each) { return areAll("[0-9]*(\\." + upTo(each) + "0*)?"); })) {
    limits.scale = tenToThe(*places);
  }
  if (const auto digits = leastWith(mostDigits, [&](int each) { return areAll("0*" + upTo(each) + "(\\.[0-9]*)?"); })) {
    limits.most = tenToThe(*digits) - (limits.scale == Number(1) ? 1 : 0);
    limits.least = -*limits.most;
  }
  const auto hasZerosBut = [&](int slack) {
    return areAll("0*[1-9][0-9]{" + std::to_string(mostDigits - slack) + ",}(\\.[0-9]*)?");
  };
  if (const std::optional<int> slack = leastWith(mostDigits, hasZerosBut)) {
    limits.leastSize = tenToThe(mostDigits - *slack);
  }
  if (isEntailed(isNumeralLike("[+]?[0-9.].*"))) {
    limits.least = Number(0);
  } else if (isEntailed(isNumeralLike("-.*"))) {
    limits.most = Number(0);
  }
  return limits;
}

} // namespace

const Expr& subjectOfTests() {
  static const Expr subject = Expr::variable("the string", Sort::string());
  return subject;
}

Expr matchesPattern(const std::string& pattern) {
  return matchesRegex(subjectOfTests(), pattern);
}

std::optional<Expr> hasMeasure(Op measure, const Number& value) {
  if (measure == Op::Length) {
    return value <= longestString ? std::optional(lengthIs(Op::Equal, value)) : std::nullopt;
  }
  if (!value.isDecimal()) {
    return std::nullopt;
  }
  const std::string plain = value.abs().str();
  const auto [whole, fraction] = llvm::StringRef(plain).split('.');
  const std::string sign = value == 0 ? "[-+]?" : value < 0 ? "-" : "[+]?";
  const std::string rest = fraction.empty() ? "(\\.0*)?" : "\\." + fraction.str() + "0*";
  return isNumeralLike(sign + "0*" + whole.ltrim('0').str() + rest + "([eE][-+]?0+)?");
}

bool isTestComplete(Op measure, StringSolver& strings, const StringSolver::Constraints& demands) {
  return measure == Op::Length || entails(strings, demands, matchesPattern("[^eE]*"));
}

Limits limitsOf(Op measure, StringSolver& strings, const StringSolver::Constraints& demands) {
  const auto isEntailed = [&](const Expr& test) { return entails(strings, demands, test); };
  return measure == Op::Length ? limitsOfLength(isEntailed) : limitsOfNumber(isEntailed);
}

} // namespace lowerc::backends::smt
