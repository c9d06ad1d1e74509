// The functions on strings. Those that give a string are worked out only once something reads it.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::xpath {

using namespace ir;
using xml::joinedTexts;
using xml::Lexical;
using xml::Use;

namespace {

using OfTexts = std::function<Expr(const std::vector<Expr>&)>;

std::vector<Atom> stringsOf(const Call& call) {
  std::vector<Atom> strings;
  strings.reserve(call.arguments.size());
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    strings.push_back(call.name() == "concat" ? call.string(index) : call.stringArgument(index));
  }
  return strings;
}

Expr applyTo(Host& host, const std::vector<Atom>& strings, const OfTexts& apply) {
  std::vector<Expr> texts(1);
  for (const Atom& each : llvm::drop_begin(strings)) {
    texts.push_back(spellingOf(host, each));
  }
  return byCases(host, strings.front(), [&](const Expr& first) {
    texts.front() = first;
    return apply(texts);
  });
}

Sequence lazyString(Host& host, const std::vector<Atom>& strings, const OfTexts& apply) {
  if (llvm::all_of(strings, [](const Atom& each) { return constantOf(each).has_value(); })) {
    if (const Expr result = applyTo(host, strings, apply); result.isConstant()) {
      return sequenceOf(stringConstant(result.value().string()));
    }
  }
  return sequenceOf(
      Atom::string([&host, strings, apply](Use /*use*/) { return Lexical{applyTo(host, strings, apply)}; }));
}

Sequence operatorOfIr(const Call& call) {
  static const std::map<std::string, Op> operators = {{"contains", Op::Contains},
                                                      {"starts-with", Op::StartsWith},
                                                      {"string-length", Op::Length},
                                                      {"translate", Op::Translate},
                                                      {"substring-before", Op::SubstringBefore},
                                                      {"substring-after", Op::SubstringAfter},
                                                      {"normalize-space", Op::NormalizeSpace}};
  const Op op = operators.at(call.name());
  const OfTexts apply = [op](const std::vector<Expr>& texts) { return Expr::apply(op, texts); };
  if (op != Op::Contains && op != Op::StartsWith && op != Op::Length) {
    return lazyString(call.host, stringsOf(call), apply);
  }
  const Expr result = applyTo(call.host, stringsOf(call), apply);
  return sequenceOf(op == Op::Length ? Atom::count(result) : Atom::boolean(result));
}

Sequence stringOf(const Call& call) {
  return sequenceOf(call.string(0));
}

Sequence concat(const Call& call) {
  const std::vector<Atom> parts = stringsOf(call);
  if (llvm::all_of(parts, [](const Atom& each) { return constantOf(each).has_value(); })) {
    const auto textOf = [](const Atom& each) { return constantOf(each).value_or(""); };
    return sequenceOf(stringConstant(join(mapToVector(parts, textOf), "")));
  }
  return sequenceOf(Atom::string([&host = call.host, parts](Use use) {
    const auto isFilled = [](const Atom& each) { return !constantOf(each).value_or("").empty(); };
    if (use == Use::Emptiness && llvm::any_of(parts, isFilled)) {
      return Lexical{Expr::string("-")};
    }
    Expr joined = Expr::string("");
    for (const Atom& part : parts) {
      joined = joinedTexts(joined, toText(host, part, use <= Use::Copy ? use : Use::Spelling).value);
    }
    return Lexical{joined};
  }));
}

Sequence substring(const Call& call) {
  if (call.host.isStrict(call.context)) {
    for (const Sequence& position : llvm::drop_begin(call.arguments)) {
      call.host.fail(call.context.reached && !isNonEmpty(position), "XPath 2.0 takes a number here, and there is none");
    }
  }
  const Atom first = rounded("round", call.number(1));
  std::optional<Atom> end;
  if (call.arguments.size() == 3) {
    const Context inDoubles = call.context.inXPath2(false);
    end = calculate(call.host, "+", first, rounded("round", call.number(2)), inDoubles);
  }
  return lazyString(call.host, {call.stringArgument(0)}, [first, end](const std::vector<Expr>& texts) {
    const Expr beyond = xml::sumOf({Expr::apply(Op::Length, {texts.front()}), Expr::number(1)});
    const auto finite = [&](const Atom& position) {
      const Expr isBefore = isNegative(position.value);
      return ifThenElse(position.isInfinite, ifThenElse(isBefore, Expr::number(0), beyond), position.value);
    };
    const Expr part = Expr::apply(Op::Substring, {texts.front(), finite(first), end ? finite(*end) : beyond});
    return ifThenElse(first.isKnown && (end ? end->isKnown : Expr()), part, Expr::string(""));
  });
}

Sequence endsWith(const Call& call) {
  const OfTexts apply = [](const std::vector<Expr>& texts) { return xml::endsWith(texts[0], texts[1]); };
  return sequenceOf(Atom::boolean(applyTo(call.host, stringsOf(call), apply)));
}

/// Exact for ASCII. Of another text it is known that the result is no ASCII either, but for a few letters.
Expr anyTextInCase(const Expr& text, bool isUp, const xml::Approximator& approximate) {
  const auto consistsOfAscii = [](const Expr& whole, const std::string& others) {
    return matchesRegex(whole, "([\t\n\r -~]" + others + ")*");
  };
  const Expr small = Expr::string("abcdefghijklmnopqrstuvwxyz");
  const Expr capital = Expr::string("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const Expr ofAscii = Expr::apply(Op::Translate, {text, isUp ? small : capital, isUp ? capital : small});
  const Expr mayBecomeAscii = consistsOfAscii(text, isUp ? "|ß|ı|ſ|ﬀ|ﬁ|ﬂ|ﬃ|ﬄ|ﬅ|ﬆ" : "|\u212A");
  const Expr any = approximate(Sort::string());
  const Expr ofOthers = ifThenElse(mayBecomeAscii || !consistsOfAscii(any, ""), any, Expr::string("§"));
  return ifThenElse(consistsOfAscii(text, ""), ofAscii, ofOthers);
}

Sequence changeCase(const Call& call) {
  const bool isUp = call.name() == "upper-case";
  const xml::Approximator approximate = call.host.approximator("the case of a letter beyond ASCII");
  const Atom given = call.stringArgument(0);
  return lazyString(call.host, {given}, [=](const std::vector<Expr>& texts) {
    const Expr& text = texts.front();
    if (text.isConstant()) {
      const std::optional<std::string> changed = inCase(text.value().string(), isUp);
      return changed ? Expr::string(*changed) : approximate(Sort::string());
    }
    Expr result = anyTextInCase(text, isUp, approximate);
    if (const xml::SimpleType* type = given.read(Use::Spelling).type) {
      for (const std::string& member : type->enumeration) {
        const std::optional<std::string> changed = llvm::isASCII(member) ? std::nullopt : inCase(member, isUp);
        if (changed) {
          result = ifThenElse(equal(text, Expr::string(member)), Expr::string(*changed), result);
        }
      }
    }
    return result;
  });
}

std::optional<xml::Pattern> patternOf(const std::string& written) try {
  return parseSearchPattern(written);
} catch (const Error&) {
  return std::nullopt; // The caller allows for the failure.
}

Sequence matchesPattern(const Call& call) {
  const std::optional<std::string> written = constantOf(call.stringArgument(1));
  const std::optional<xml::Pattern> pattern =
      written && call.arguments.size() == 2 ? patternOf(*written) : std::nullopt;
  if (!pattern) {
    call.host.mayFail(call.context.reached, "this regular expression is not read");
    return sequenceOf(Atom::boolean(call.approximator()()));
  }
  return sequenceOf(Atom::boolean(byCases(call.host, call.stringArgument(0), [&](const Expr& text) {
    const Expr surely = matchesRegex(text, xml::toPosix(*pattern, &xml::Pattern::sure));
    const Expr possibly = matchesRegex(text, xml::toPosix(*pattern, &xml::Pattern::possible));
    return surely == possibly ? surely : surely || (possibly && call.approximator()());
  })));
}

Sequence compareTexts(const Call& call) {
  const Atom left = call.stringArgument(0);
  const Atom right = call.stringArgument(1);
  const Context inXPath2 = call.context.inXPath2();
  const auto holds = [&](Op op) { return compareAtoms(call.host, op, left, right, inXPath2); };
  const Expr order =
      ifThenElse(holds(Op::Equal), Expr::number(0), ifThenElse(holds(Op::Less), Expr::number(-1), Expr::number(1)));
  return atomIf(Atom::count(order), isNonEmpty(call.arguments[0]) && isNonEmpty(call.arguments[1]));
}

Sequence stringJoin(const Call& call) {
  const Sequence items = expanded(call.host, call.arguments.front());
  const Atom separator = call.arguments.size() == 2 ? call.stringArgument(1) : stringConstant("");
  for (const Member& item : items) {
    if (const std::optional<Atom>& atom = item.atom) {
      requireString(call.host, *atom, call.context.given(item.condition));
    }
  }
  const xml::Approximator approximate = call.approximator();
  return sequenceOf(Atom::string([&host = call.host, items, separator, approximate](Use /*use*/) {
    const Expr between = toText(host, separator, Use::Spelling).value;
    Expr joined = Expr::string("");
    Expr hasEarlier = Expr::boolean(false);
    std::vector<Expr> unknownIf;
    for (std::size_t index = 0; index < items.size(); ++index) {
      const Member& item = items[index];
      const Expr own = joinedTexts(xml::eitherText(hasEarlier, between, Expr::string("")),
                                   toText(host, atomOf(host, item), Use::Spelling).value);
      joined = joinedTexts(joined, xml::eitherText(item.condition, own, Expr::string("")));
      hasEarlier = hasEarlier || item.condition;
      const bool isInOrder = index == 0 || item.node == nullptr || items[index - 1].node == nullptr ||
                             precedes(host, items[index - 1].node, item.node).isTrue();
      unknownIf.push_back(item.range || !isInOrder ? item.condition : Expr::boolean(false));
    }
    return Lexical{xml::eitherText(anyOf(unknownIf), approximate(Sort::string()), joined)};
  }));
}

} // namespace

const Functions& stringFunctions() {
  static const Functions functions = {{"string", {0, 1, stringOf}},
                                      {"concat", {2, SIZE_MAX, concat}},
                                      {"contains", {2, 2, operatorOfIr}},
                                      {"starts-with", {2, 2, operatorOfIr}},
                                      {"string-length", {0, 1, operatorOfIr}},
                                      {"translate", {3, 3, operatorOfIr}},
                                      {"substring-before", {2, 2, operatorOfIr}},
                                      {"substring-after", {2, 2, operatorOfIr}},
                                      {"normalize-space", {0, 1, operatorOfIr}},
                                      {"substring", {2, 3, substring}},
                                      {"ends-with", {2, 2, endsWith}},
                                      {"upper-case", {1, 1, changeCase}},
                                      {"lower-case", {1, 1, changeCase}},
                                      {"matches", {2, 3, matchesPattern}},
                                      {"compare", {2, 2, compareTexts}},
                                      {"string-join", {1, 2, stringJoin}}};
  return functions;
}

} // namespace lowerc::xpath
