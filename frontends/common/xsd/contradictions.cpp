// Shows that a simple type has no values: by trying the few that could be valid, or by an automaton of its texts.
#include "frontends/common/xsd/facets.h"
#include "ir/regex/conditions.h"
#include "ir/regex/search.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// If any number meets the bounds and the counts of digits, so does zero or one of the nearest to a bound.
bool leavesNoNumber(const SimpleType& type) {
  constexpr int mostDecimals = 15;
  const std::vector<std::pair<Op, Number>> bounds = boundsOf(type);
  const int decimals = domainOf(type) == Domain::Integer ? 0 : mostDecimals;
  std::vector<Number> numbers = {0};
  for (const Number& bound : llvm::make_second_range(bounds)) {
    Number scale = 1;
    for (int count = 0; count <= decimals; ++count, scale = scale * 10) {
      const Number below = (bound * scale).floor();
      numbers.insert(numbers.end(), {(below - 1) / scale, below / scale, (below + 1) / scale});
    }
    for (const Number& other : llvm::make_second_range(bounds)) {
      numbers.push_back(decimals > 0 ? (bound + other) / 2 : bound.floor());
    }
  }
  return llvm::all_of(
      numbers, [&](const Number& each) { return together(facetsOf(type, Expr::number(each))).possible.isFalse(); });
}

bool leavesNoText(const SimpleType& type) {
  TextSearch search;
  for (const Expr& condition :
       together(facetsOfSpelling(type, placeholder(Sort::string()), Spelled::Freely)).possible.conjuncts()) {
    if (const SharedDfa dfa = dfaOf(condition)) {
      search.required.push_back(dfa);
    }
  }
  const TextKinds found = findTexts(search);
  return found.isComplete && found.examples.empty();
}

} // namespace

bool isContradictory(const SimpleType& type) try {
  const auto isInvalid = [&](const std::string& text) { return !mayBeValid(type, text); };
  const Domain domain = domainOf(type);
  // A value that is listed may be valid only in another spelling.
  if (!type.enumeration.empty() && (!hasSeveralSpellings(type) || patternsOf(type).empty())) {
    return llvm::all_of(type.enumeration, isInvalid);
  }
  // One pattern alone is taken to match something, which saves an automaton for most types.
  const auto isPattern = [](const std::unique_ptr<Node>& facet) { return facet->name.local == "pattern"; };
  const bool isOnlyPattern = type.builtIn == "string" && type.restrictions.size() == 1 &&
                             llvm::all_of(type.restrictions.front()->children, isPattern);
  if (isOnlyPattern || !isInvalid(exampleText(type))) {
    return false;
  }
  return (isNumeric(domain) && llvm::all_of(std::vector<std::string>{"NaN", "INF", "-INF"}, isInvalid) &&
          leavesNoNumber(type)) ||
         leavesNoText(type);
} catch (const Error&) {
  return false; // A facet cannot be read, or a number has too many digits.
}

} // namespace lowerc::xml
