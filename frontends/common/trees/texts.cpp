#include "frontends/common/trees/texts.h"

#include "ir/build/expressions.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace lowerc::xml {

using namespace ir;

Expr asString(const Expr& text) {
  if (text.sort().is(Sort::Kind::Bool)) {
    return ifThenElse(text, Expr::string("true"), Expr::string("false"));
  }
  return text.sort().isNumeric() ? Expr::apply(Op::ToString, {text}) : text;
}

Expr nameOfMember(const Expr& value, const std::vector<std::string>& members) {
  Expr name = Expr::string(members.front());
  for (int index = 1; index < std::ssize(members); ++index) {
    name = ifThenElse(equal(value, Expr::constant(EnumMember{value.sort().id, index})), Expr::string(members[index]),
                      name);
  }
  return name;
}

Expr isEmptyText(const Expr& text) {
  if (!text.sort().is(Sort::Kind::String) || text.is(Op::ToString)) {
    return Expr::boolean(false);
  }
  if (text.is(Op::Concat)) {
    return isEmptyText(text[0]) && isEmptyText(text[1]);
  }
  if (text.is(Op::IfThenElse)) {
    return ifThenElse(text[0], isEmptyText(text[1]), isEmptyText(text[2]));
  }
  return equal(text, Expr::string(""));
}

Expr sameText(const Expr& left, const Expr& right) {
  if (left.sort().comparableWith(right.sort())) {
    return equal(left, right);
  }
  if (left.isConstant() || right.isConstant()) {
    const Expr& other = left.isConstant() ? right : left;
    const Expr spelled = asString(left.isConstant() ? left : right);
    const Expr constant = other.sort().is(Sort::Kind::String) ? spelled : textConstant(spelled.value().string());
    return constant.sort().comparableWith(other.sort()) ? equal(other, constant) : Expr::boolean(false);
  }
  return equal(asString(left), asString(right));
}

Expr eitherText(const Expr& condition, const Expr& then, const Expr& otherwise) {
  if (condition.isConstant() || then.sort().comparableWith(otherwise.sort())) {
    return condition.isTrue() ? then : condition.isFalse() ? otherwise : ifThenElse(condition, then, otherwise);
  }
  return ifThenElse(condition, asString(then), asString(otherwise));
}

Expr joinedTexts(const Expr& left, const Expr& right) {
  if (left == Expr::string("") || right == Expr::string("")) {
    return left == Expr::string("") ? right : left;
  }
  return Expr::apply(Op::Concat, {asString(left), asString(right)});
}

Expr endsWith(const Expr& text, const Expr& ending) {
  // A pattern is a test of one string, which finite data can decide.
  if (ending.isConstant()) {
    return matchesRegex(text, ".*" + llvm::Regex::escape(ending.value().string()));
  }
  const Expr end = Expr::apply(Op::Add, {Expr::apply(Op::Length, {text}), Expr::number(1)});
  const Expr start = Expr::apply(Op::Subtract, {end, Expr::apply(Op::Length, {ending})});
  return equal(Expr::apply(Op::Substring, {text, start, end}), ending);
}

Expr spellsTrue(const Expr& text) {
  if (text.sort().is(Sort::Kind::String)) {
    return matchesRegex(text, "[ \t\r\n]*(true|1)[ \t\r\n]*");
  }
  return text.sort().isNumeric() ? equal(text, Expr::number(1)) : text;
}

Expr textConstant(const std::string& text) {
  constexpr std::size_t longestNumeral = 30;
  if (text == "true" || text == "false") {
    return Expr::boolean(text == "true");
  }
  const std::optional<Number> number = text.size() <= longestNumeral ? Number::parse(text) : std::nullopt;
  return number && number->str() == text ? Expr::number(*number) : Expr::string(text);
}

} // namespace lowerc::xml
