#include "backends/emitters/common/identifiers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace lowerc::backends {

namespace {

constexpr const char* isplKeywords =
    "Semantics MultiAssignment SingleAssignment MA SA Agent Environment Obsvars Lobsvars Vars RedStates GreenStates "
    "Actions Action Protocol Other Evolution Evaluation InitStates Groups Fairness Formulae end boolean true false if "
    "and or LTL CTL LDL CDL AG EG AX EX AF EF A E U X F G K GK GCK DK O";

/// The letter under each character from U+00C0 to U+017F.
constexpr std::string_view baseLetters = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty"
                                         "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                                         "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
constexpr wchar_t firstAccented = 0xC0;

std::string transliterate(wchar_t character) {
  if (character < firstAccented) {
    return {llvm::isAlnum(static_cast<char>(character)) ? static_cast<char>(character) : '_'};
  }
  if (static_cast<std::size_t>(character - firstAccented) < baseLetters.size()) {
    return {baseLetters[character - firstAccented]};
  }
  const bool combiningAccent = character >= 0x300 && character < 0x370;
  return combiningAccent ? "" : "u" + llvm::utohexstr(character);
}

} // namespace

std::string cleanIdentifier(const std::string& name) {
  constexpr std::size_t longest = 120;
  std::wstring characters;
  llvm::ConvertUTF8toWide(name, characters);
  std::string clean;
  for (const wchar_t character : characters) {
    const std::string part = transliterate(character);
    if (clean.size() < longest && (part != "_" || (!clean.empty() && clean.back() != '_'))) {
      clean += part;
    }
  }
  if (clean.ends_with('_')) {
    clean.pop_back();
  }
  if (clean.empty() || llvm::isDigit(clean.front())) {
    return clean.empty() ? "blank" : "n" + clean;
  }
  static const ir::UniqueNames keywords = identifiersOtherThan(isplKeywords);
  return keywords.isTaken(clean) ? clean + "_" : clean;
}

ir::UniqueNames identifiersOtherThan(const char* words) {
  ir::UniqueNames names("_");
  for (const llvm::StringRef word : llvm::split(words, ' ')) {
    names.reserve(word.str());
  }
  return names;
}

} // namespace lowerc::backends
