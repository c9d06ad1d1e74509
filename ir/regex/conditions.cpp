#include "ir/regex/conditions.h"

namespace lowerc::ir {

namespace {

/// It counts characters until there are more than `length`.
SharedDfa comparingLength(Op comparison, const Number& length) {
  const auto next = [](const Dfa::Key& key, unsigned char byte) {
    return Dfa::Key(1, key[0] + (continuationBytes()[byte] ? 0 : 1));
  };
  const auto judge = [comparison, length](const Dfa::Key& key) {
    const Number count(key[0]);
    return Dfa::Outlook{applyFunction(comparison, {count, length}).truth() ? 1 : 0, count > length};
  };
  ByteClasses classes;
  classes.refine(continuationBytes());
  return std::make_shared<Dfa>(classes, Dfa::Key(1, 0), next, judge);
}

/// Compares in the order of code points. A key is how many bytes of `text` have been read, and whether the byte after
/// them was lower or higher.
SharedDfa comparingText(Op comparison, const std::string& text) {
  enum Order : char32_t { Lower, Same, Higher };
  const auto next = [text](const Dfa::Key& key, unsigned char byte) {
    if (key[0] == text.size() || byte > static_cast<unsigned char>(text[key[0]])) {
      return Dfa::Key{0, Higher};
    }
    return byte == static_cast<unsigned char>(text[key[0]]) ? Dfa::Key{key[0] + 1, Same} : Dfa::Key{0, Lower};
  };
  const auto judge = [comparison, size = text.size()](const Dfa::Key& key) {
    const Number order(key[1] == Same && key[0] < size ? char32_t{Lower} : key[1]);
    return Dfa::Outlook{applyFunction(comparison, {order, Number(Same)}).truth() ? 1 : 0, key[1] != Same};
  };
  ByteClasses classes;
  classes.isolate(text);
  if (!isEquality(comparison)) {
    for (const unsigned char byte : text) {
      classes.refine(ByteSet().set() << byte);
    }
  }
  return std::make_shared<Dfa>(classes, Dfa::Key{0, Same}, next, judge);
}

/// The strings with which `text` starts or, with `anywhere`, that it contains.
SharedDfa partsOf(const std::string& text, bool anywhere) {
  constexpr std::size_t longest = 200;
  if (text.size() > longest) {
    return nullptr;
  }
  Regular parts{Regular::Kind::Choice};
  for (std::size_t first = 0; first <= (anywhere ? text.size() : 0); ++first) {
    Regular rest;
    for (std::size_t at = text.size(); at > first; --at) {
      Regular longer = Regular::literal(text.substr(at - 1, 1));
      longer.parts.push_back(std::move(rest));
      rest = {.kind = Regular::Kind::Repeat, .most = 1};
      rest.parts.push_back(std::move(longer));
    }
    parts.parts.push_back(std::move(rest));
  }
  return dfaOf(parts);
}

SharedDfa ofConnective(const Expr& condition) {
  if (condition.is(Op::Implies)) {
    return dfaOf(!condition[0] || condition[1]);
  }
  std::vector<SharedDfa> parts;
  for (const Expr& operand : condition.operands()) {
    const SharedDfa part = dfaOf(operand);
    if (part == nullptr) {
      return nullptr;
    }
    parts.push_back(condition.is(Op::And) ? part : complementOf(part));
  }
  return condition.is(Op::Or) ? complementOf(intersectionOf(parts)) : intersectionOf(parts);
}

SharedDfa ofConstantFirst(const Expr& test) {
  if (test.is(Op::SortsBefore)) {
    return preimageOf(comparingText(Op::Greater, test[0].value().string()), test[1]);
  }
  if (test.is(Op::Contains) || test.is(Op::StartsWith)) {
    return preimageOf(partsOf(test[0].value().string(), test.is(Op::Contains)), test[1]);
  }
  return nullptr;
}

SharedDfa buildDfa(const Expr& condition) {
  if (condition.isConstant()) {
    return condition.isTrue() ? intersectionOf({}) : complementOf(intersectionOf({}));
  }
  if (isConnective(condition.op())) {
    return ofConnective(condition);
  }
  if (condition.operands().size() == 2 && condition[0].isConstant()) {
    return ofConstantFirst(condition);
  }
  if (condition.operands().size() == 2 && condition[1].isConstant() && condition[1].value().isString() &&
      (isEquality(condition.op()) || condition.is(Op::SortsBefore))) {
    const Op comparison = condition.is(Op::SortsBefore) ? Op::Less : condition.op();
    return preimageOf(comparingText(comparison, condition[1].value().string()), condition[0]);
  }
  const Expr* term = testedString(condition);
  if (term == nullptr) {
    return nullptr;
  }
  if (isComparison(condition.op())) {
    return preimageOf(comparingLength(condition.op(), condition[1].value().number()), *term);
  }
  if (const Expr text = placeholder(Sort::string()); *term != text) {
    return preimageOf(dfaOf(replaced(condition, *term, text)), *term);
  }
  const std::optional<Regular> language = languageOf(condition);
  return language ? dfaOf(*language) : nullptr;
}

} // namespace

SharedDfa dfaOf(const Expr& condition) {
  constexpr std::size_t mostCached = 4096;
  static thread_local std::unordered_map<Expr, SharedDfa, ExprHash> cache;
  if (const auto known = cache.find(condition); known != cache.end()) {
    return known->second;
  }
  SharedDfa dfa = buildDfa(condition);
  if (cache.size() >= mostCached) {
    cache.clear();
  }
  return cache[condition] = std::move(dfa);
}

Expr replaced(const Expr& expr, const Expr& from, const Expr& to) {
  return expr == from ? to : expr.mapOperands([&](const Expr& operand) { return replaced(operand, from, to); });
}

} // namespace lowerc::ir
