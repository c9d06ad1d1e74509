// Finds valid texts of a simple type, by trying those that its bounds, lengths and patterns suggest.
#include "frontends/common/xsd/facets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// In the unit of the length facets.
int wantedLength(const SimpleType& type) {
  constexpr int longest = 100'000;
  return std::min(longest, countFacet(type, "length").value_or(countFacet(type, "minLength").value_or(0)));
}

std::vector<std::string> numbersNearBounds(const SimpleType& type) {
  const Domain domain = domainOf(type);
  constexpr std::int64_t daysTo2000 = 10'957;
  constexpr std::int64_t secondsTo2000 = daysTo2000 * 86'400;
  std::vector<Number> numbers = {domain == Domain::Date       ? daysTo2000
                                 : domain == Domain::DateTime ? secondsTo2000
                                                              : 1,
                                 0, -1};
  const std::vector<std::pair<Op, Number>> bounds = boundsOf(type);
  for (const auto& [op, bound] : llvm::reverse(bounds)) {
    for (const Number& offset : {Number(0), Number(1), Number(1) / 10, Number(1) / 100}) {
      numbers.push_back(isLowerBound(op) ? bound + offset : bound - offset);
    }
    for (const Number& other : llvm::make_second_range(bounds)) {
      numbers.push_back((bound + other) / 2);
    }
  }
  std::vector<std::string> texts = mapToVector(numbers, [&](const Number& each) { return spellValue(domain, each); });
  if (isMoment(domain)) {
    for (const std::string& text : std::vector(texts)) {
      texts.push_back(text.ends_with('Z') ? text.substr(0, text.size() - 1) : text + "Z");
    }
  }
  return texts;
}

std::vector<std::string> plainCandidates(const SimpleType& type) {
  const int length = wantedLength(type);
  if (domainOf(type) != Domain::Text) {
    return domainOf(type) == Domain::Truth ? std::vector<std::string>{"true", "1", "false", "0"}
                                           : numbersNearBounds(type);
  }
  std::vector<std::string> texts = mapToVector(type.members, exampleText);
  if (isListType(type)) {
    return {join(std::vector(std::max(length, 1), texts.empty() ? std::string("item") : texts.front()), " "), ""};
  }
  if (type.builtIn == "hexBinary") {
    return {std::string(2 * static_cast<std::size_t>(std::max(length, 1)), '0'), ""};
  }
  if (type.builtIn == "base64Binary") {
    const std::size_t bytes = std::max(length, 1);
    const std::size_t padding = (3 - bytes % 3) % 3;
    return {std::string((bytes + 2) / 3 * 4 - padding, 'A') + std::string(padding, '='), ""};
  }
  for (const Node* restriction : type.restrictions) {
    for (const char* end : {"minInclusive", "maxInclusive"}) {
      for (const Node* facet : restriction->all(end)) {
        texts.push_back((*facet)["value"]);
      }
    }
  }
  texts.insert(texts.end(), {"text", std::string(std::max(length, 1), 'x'), ""});
  return texts;
}

std::vector<std::string> candidatesOfPatterns(const SimpleType& type) {
  constexpr int longestTried = 2000;
  std::vector<std::string> texts;
  std::vector<std::pair<std::string, Pattern>> patterns = patternsOf(type);
  if (const Pattern* form = formOf(type.builtIn)) {
    patterns.emplace(patterns.begin(), type.builtIn, *form);
  }
  for (const Pattern& pattern : llvm::make_second_range(llvm::reverse(patterns))) {
    for (const char* favourite : {"a1A", "1Aa", "A0a", "0aA"}) {
      std::map<int, std::string> examples;
      for (int longest = wantedLength(type) + 24; examples.empty() && longest < longestTried; longest *= 4) {
        examples = examplesOf(pattern, longest, favourite);
      }
      examples.erase(examples.begin(), examples.lower_bound(std::max(1, wantedLength(type))));
      llvm::append_range(texts, llvm::make_second_range(examples));
    }
  }
  return texts;
}

} // namespace

std::string exampleText(const SimpleType& type) {
  const auto isValid = [&](const std::string& text) { return isSurelyValid(type, text); };
  std::vector<std::string> candidates = type.enumeration.empty() ? plainCandidates(type) : type.enumeration;
  if (const std::string* found = findOrNull(candidates, isValid)) {
    return *found;
  }
  llvm::append_range(candidates, candidatesOfPatterns(type));
  const auto found = llvm::find_if(candidates, isValid);
  return found != candidates.end() ? *found : candidates.front();
}

std::optional<std::string> exampleBeside(const SimpleType& type, const std::set<std::string>& taken) {
  const std::string example = exampleText(type);
  const Domain domain = domainOf(type);
  const std::optional<Value> value = parseValue(domain, example);
  std::vector<std::string> candidates = {example, domain == Domain::Truth ? "false" : example};
  llvm::append_range(candidates, type.enumeration);
  for (int step = 1; step <= std::ssize(taken); ++step) {
    if (value && value->isNumber()) {
      candidates.push_back(spellValue(domain, value->number() + step));
      candidates.push_back(spellValue(domain, value->number() - step));
    } else if (!example.empty()) {
      candidates.push_back(example + std::to_string(step));
      candidates.push_back(example.substr(0, example.size() - 1) +
                           static_cast<char>(std::min(example.back() + step, int{'~'})));
    }
  }
  const auto found = llvm::find_if(
      candidates, [&](const std::string& text) { return !taken.contains(text) && isSurelyValid(type, text); });
  return found != candidates.end() ? std::optional(*found) : std::nullopt;
}

} // namespace lowerc::xml
