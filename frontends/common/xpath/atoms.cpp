#include "frontends/common/xpath/atoms.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/validity.h"
#include "ir/build/expressions.h"

namespace lowerc::xpath {

using namespace ir;
using xml::Lexical;
using xml::Use;
using Type = Atom::Type;

namespace {

[[noreturn]] void refuseMoment(const std::string& what) {
  throw Error(code::unsupported, {},
              "a date or time can be compared with another or with a literal, but is no " + what);
}

Expr anyValueOf(Host& host, const Atom& unknown, const Sort& sort) {
  return unknown.whyUnknown.why.empty() ? host.choices().choose("opaque", sort)
                                        : host.choices().approximate(sort, unknown.whyUnknown);
}

Expr overCases(Host& host, const Expr& text, const std::function<Expr(const Expr&)>& use) {
  if (text.sort().is(Sort::Kind::Bool) && !text.isConstant()) {
    const Expr ifTrue = use(Expr::string("true"));
    return ifThenElse(text, ifTrue, use(Expr::string("false")));
  }
  if (!text.sort().is(Sort::Kind::Enum)) {
    return use(xml::asString(text));
  }
  const std::vector<std::string>& members = host.membersOf(text.sort());
  std::vector<Expr> ways;
  Expr chain = use(Expr::string(members.back()));
  for (int index = static_cast<int>(members.size()) - 1; index >= 0; --index) {
    const Expr isIt = equal(text, Expr::constant(EnumMember{text.sort().id, index}));
    const Expr result = use(Expr::string(members[index]));
    if (result.sort().is(Sort::Kind::Bool)) {
      ways.push_back(isIt && result);
    } else {
      chain = ifThenElse(isIt, result, chain);
    }
  }
  return ways.empty() ? chain : anyOf(ways);
}

/// The text where the atom is known.
Lexical ownText(Host& host, const Atom& atom, Use use) {
  switch (atom.type) {
  case Type::String:
    return atom.read(use);
  case Type::Number:
    return spelled(host, atom, use);
  case Type::Boolean:
    return {atom.value};
  case Type::Moment:
    refuseMoment("string");
  case Type::Unknown:
    break;
  }
  return {anyValueOf(host, atom, Sort::string())};
}

Lexical textIfUnknown(const Atom& atom) {
  return {Expr::string(atom.is(Type::Number) && !atom.isOfNode ? "NaN" : "")};
}

Expr hasForm(const Expr& text, const std::string& form) {
  return matchesRegex(text, "[ \t\r\n]*(" + form + ")[ \t\r\n]*");
}

Atom numberInText(Host& host, const Atom& atom, const Context& context) {
  const Lexical text = atom.read(context.isXPath2 ? Use::TypedValue : Use::Number);
  const bool hasNumericType = text.type != nullptr && text.type->base != xml::SimpleType::Base::String &&
                              text.type->base != xml::SimpleType::Base::Boolean;
  Atom number = Atom::number(text.value, atom.isKnown);
  describeByType(number, text);
  if (text.value.sort().is(Sort::Kind::Bool)) {
    return Atom::number(Expr::number(0), Expr::boolean(false));
  }
  if (!text.value.sort().isNumeric()) {
    const bool isAlwaysNumeral = hasNumericType && text.type->base != xml::SimpleType::Base::Float;
    const auto apply = [&](Op op) {
      return overCases(host, text.value, [op](const Expr& each) { return Expr::apply(op, {each}); });
    };
    number.value = text.value.is(Op::ToString) ? text.value[0] : apply(Op::ToNumber);
    Expr isNumber = isAlwaysNumeral || text.value.is(Op::ToString) ? Expr() : apply(Op::IsNumber);
    const bool mayBeInfinite = context.isXPath2 ? !isAlwaysNumeral : text.mayRound && !hasNumericType;
    if (mayBeInfinite && text.value.sort().is(Sort::Kind::String) && !text.value.is(Op::ToString)) {
      const std::string word = context.isXPath2 ? "INF" : "Infinity";
      number.isInfinite = hasForm(text.value, (context.isXPath2 ? "-?" : "[-+]?") + word);
      const Expr sign = ifThenElse(hasForm(text.value, "-" + word), Expr::number(-1), Expr::number(1));
      number.value = ifThenElse(number.isInfinite, sign, number.value);
      isNumber = isNumber || number.isInfinite;
    }
    number.isKnown = atom.isKnown && isNumber;
    if (!text.value.is(Op::ToString)) {
      number.hasMinusSign = overCases(host, text.value, [](const Expr& each) { return hasForm(each, "-.*"); });
    }
  }
  return number.value.isConstant() ? constantNumber(number) : number;
}

} // namespace

Atom stringConstant(const std::string& text) {
  Atom atom = Atom::string(xml::constantText(text));
  atom.value = Expr::string(text);
  return atom;
}

std::optional<std::string> constantOf(const Atom& atom) {
  const bool isWritten = atom.is(Type::String) && atom.value.isConstant() && atom.value.value().isString();
  return isWritten ? std::optional(atom.value.value().string()) : std::nullopt;
}

Lexical toText(Host& host, const Atom& atom, Use use) {
  if (atom.isKnown.isFalse()) {
    return textIfUnknown(atom);
  }
  Lexical text = ownText(host, atom, use);
  if (text.value.sort().is(Sort::Kind::Enum)) {
    text.value = overCases(host, text.value, [](const Expr& each) { return each; });
  }
  return xml::eitherText(atom.isKnown, text, textIfUnknown(atom));
}

Expr spellingOf(Host& host, const Atom& atom) {
  return xml::asString(toText(host, atom, Use::Spelling).value);
}

Expr byCases(Host& host, const Atom& atom, const std::function<Expr(const Expr&)>& use) {
  if (atom.isKnown.isFalse()) {
    return use(textIfUnknown(atom).value);
  }
  const Expr known = overCases(host, ownText(host, atom, Use::Spelling).value, use);
  return atom.isKnown.isTrue() ? known : ifThenElse(atom.isKnown, known, use(textIfUnknown(atom).value));
}

Atom toString(Host& host, const Atom& atom) {
  if (atom.is(Type::String)) {
    Atom string = atom;
    string.isOfNode = false;
    string.hasUncertainType = false;
    string.calendarType = nullptr;
    return string;
  }
  return Atom::string(toText(host, atom, Use::Spelling));
}

Atom toNumber(Host& host, const Atom& atom, const Context& context) {
  switch (atom.type) {
  case Type::String:
    return numberInText(host, atom, context);
  case Type::Number: {
    Atom number = atom;
    number.isOfNode = false;
    number.hasUncertainType = false;
    return number;
  }
  case Type::Boolean: {
    Atom number = Atom::count(oneIf(atom.value));
    number.isKnown = atom.isKnown;
    return number;
  }
  case Type::Moment:
    refuseMoment("number");
  case Type::Unknown:
    break;
  }
  const Expr value = anyValueOf(host, atom, Sort::decimal());
  return Atom::number(value, anyValueOf(host, atom, Sort::boolean()));
}

Expr toBoolean(Host& host, const Atom& atom) {
  switch (atom.type) {
  case Type::String: {
    const Expr text = atom.read(Use::Emptiness).value;
    const auto isFilled = [](const Expr& each) { return !xml::isEmptyText(each); };
    return atom.isKnown && (text.sort().is(Sort::Kind::Enum) ? overCases(host, text, isFilled) : isFilled(text));
  }
  case Type::Number:
  case Type::Moment:
    return atom.isKnown && !equal(atom.value, Expr::number(0));
  case Type::Boolean:
    return atom.isKnown && atom.value;
  case Type::Unknown:
    break;
  }
  return anyValueOf(host, atom, Sort::boolean());
}

Atom eitherAtom(Host& host, const Expr& condition, const Atom& then, const Atom& otherwise) {
  if (condition.isConstant()) {
    return condition.isTrue() ? then : otherwise;
  }
  if (then.is(Type::Unknown) || otherwise.is(Type::Unknown)) {
    return then.is(Type::Unknown) ? then : otherwise;
  }
  if (then.type != otherwise.type || then.domain != otherwise.domain) {
    Atom text = eitherAtom(host, condition, toString(host, then), toString(host, otherwise));
    text.isOfNode = then.isOfNode && otherwise.isOfNode;
    text.hasUncertainType = true;
    return text;
  }
  Atom merged = then;
  merged.isKnown = ifThenElse(condition, then.isKnown, otherwise.isKnown);
  merged.isOfNode = then.isOfNode && otherwise.isOfNode;
  merged.hasUncertainType = then.hasUncertainType || otherwise.hasUncertainType;
  if (then.is(Type::String)) {
    merged.value = Expr();
    merged.hasUncertainType =
        merged.hasUncertainType || then.isOfNode != otherwise.isOfNode || then.calendarType != otherwise.calendarType;
    merged.calendarType = then.calendarType == otherwise.calendarType ? then.calendarType : nullptr;
    merged.read = [&host, condition, then, otherwise](Use use) {
      const Lexical first = then.read(use);
      const Lexical second = otherwise.read(use);
      if (first.value.sort().comparableWith(second.value.sort()) ||
          (!first.value.sort().is(Sort::Kind::Enum) && !second.value.sort().is(Sort::Kind::Enum))) {
        return xml::eitherText(condition, first, second);
      }
      return xml::eitherText(condition, toText(host, then, use), toText(host, otherwise, use));
    };
    return merged;
  }
  merged.value = ifThenElse(condition, then.value, otherwise.value);
  merged.isInfinite = ifThenElse(condition, then.isInfinite, otherwise.isInfinite);
  merged.hasMinusSign = ifThenElse(condition, then.hasMinusSign, otherwise.hasMinusSign);
  merged.precision = std::max(then.precision, otherwise.precision);
  merged.size = std::max(then.size, otherwise.size);
  merged.mayRound = then.mayRound || otherwise.mayRound;
  merged.hasManyDigits = then.hasManyDigits || otherwise.hasManyDigits;
  merged.extent = std::max(then.extent, otherwise.extent);
  merged.hasUncertainSign = then.hasUncertainSign || otherwise.hasUncertainSign;
  merged.isDoubleOfXPath2 = ifThenElse(condition, then.isDoubleOfXPath2, otherwise.isDoubleOfXPath2);
  return merged;
}

void raiseTypeError(Host& host, const Context& context, const std::string& why, bool isUncertain) {
  if (isUncertain) {
    host.mayFail(context.reached, why + ", and the type of this value is not certain");
  } else {
    host.fail(context.reached, why);
  }
}

Atom castToDouble(Host& host, const Atom& atom, const Context& context) {
  Atom number = toNumber(host, atom, context);
  if (atom.is(Type::String)) {
    const Expr text = atom.read(Use::TypedValue).value;
    const Expr isNaN = text.sort().is(Sort::Kind::String) ? hasForm(text, "NaN") : Expr::boolean(false);
    host.fail(context.reached && atom.isKnown && !number.isKnown && !isNaN, "a text that is no number is taken as one");
  }
  return number;
}

Atom castToBoolean(Host& host, const Atom& atom, const Context& context) {
  if (!atom.is(Type::String)) {
    return Atom::boolean(toBoolean(host, atom));
  }
  const Lexical text = atom.read(Use::Truth);
  const xml::SimpleType& type = builtInCalled("boolean");
  host.fail(context.reached && atom.isKnown && !xml::isValidText(text, type, host.place, host.choices()),
            "a text that is no truth value is taken as one");
  return Atom::boolean(atom.isKnown && xml::spellsTrue(text.value));
}

} // namespace lowerc::xpath
