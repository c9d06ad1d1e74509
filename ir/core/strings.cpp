#include "ir/core/strings.h"

#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <unordered_map>

namespace lowerc::ir {

std::vector<std::string_view> charactersOf(std::string_view text) {
  std::vector<std::string_view> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size())) {
    characters.push_back(firstCharacters(text, 1));
  }
  return characters;
}

std::string concatenated(const std::string& left, const std::string& right) {
  if (left.size() + right.size() > limits::stringBytes) {
    throw Error(code::limit, {}, "a string grows beyond " + std::to_string(limits::stringBytes) + " bytes");
  }
  return left + right;
}

std::string substring(const std::string& text, const Number& first, const Number& end) {
  std::string kept;
  std::int64_t position = 0;
  for (const std::string_view character : charactersOf(text)) {
    ++position;
    if (position >= first && position < end) {
      kept += character;
    }
  }
  return kept;
}

std::pair<std::string, std::string> splitAt(const std::string& text, const std::string& separator) {
  const std::size_t found = text.find(separator);
  if (found == std::string::npos) {
    return {};
  }
  return {text.substr(0, found), text.substr(found + separator.size())};
}

std::string normalizeSpace(const std::string& text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, " \t\r\n");
  return llvm::join(words, " ");
}

std::string translate(const std::string& text, const std::string& from, const std::string& to) {
  const std::vector<std::string_view> replaced = charactersOf(from);
  const std::vector<std::string_view> replacements = charactersOf(to);
  std::string result;
  for (const std::string_view character : charactersOf(text)) {
    const std::size_t index = std::find(replaced.begin(), replaced.end(), character) - replaced.begin();
    if (index == replaced.size()) {
      result += character;
    } else if (index < replacements.size()) {
      result += replacements[index];
    }
  }
  return result;
}

std::vector<std::string> translatedCharacters(const std::string& from, const std::string& to) {
  std::vector<std::string> changed;
  for (const std::string_view character : charactersOf(from)) {
    if (translate(std::string(character), from, to) != character) {
      changed.emplace_back(character);
    }
  }
  return changed;
}

bool matches(const std::string& text, const std::string& pattern) {
  constexpr std::size_t mostCached = 1024;
  static thread_local std::unordered_map<std::string, llvm::Regex> compiled;
  auto known = compiled.find(pattern);
  if (known == compiled.end()) {
    requireModestPattern(pattern);
    if (compiled.size() >= mostCached) {
      compiled.clear();
    }
    known = compiled.emplace(pattern, llvm::Regex("^(" + pattern + ")$")).first;
  }
  return known->second.match(text);
}

} // namespace lowerc::ir
