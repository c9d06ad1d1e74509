#include "backends/ispl/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <string_view>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::array reserved = {"Semantics",
                                 "MultiAssignment",
                                 "SingleAssignment",
                                 "MA",
                                 "SA",
                                 "Agent",
                                 "Environment",
                                 "Obsvars",
                                 "Lobsvars",
                                 "Vars",
                                 "RedStates",
                                 "GreenStates",
                                 "Actions",
                                 "Action",
                                 "Protocol",
                                 "Other",
                                 "Evolution",
                                 "Evaluation",
                                 "InitStates",
                                 "Groups",
                                 "Fairness",
                                 "Formulae",
                                 "end",
                                 "boolean",
                                 "true",
                                 "false",
                                 "if",
                                 "and",
                                 "or",
                                 "LTL",
                                 "CTL",
                                 "LDL",
                                 "CDL",
                                 "AG",
                                 "EG",
                                 "AX",
                                 "EX",
                                 "AF",
                                 "EF",
                                 "A",
                                 "E",
                                 "U",
                                 "X",
                                 "F",
                                 "G",
                                 "K",
                                 "GK",
                                 "GCK",
                                 "DK",
                                 "O"};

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
  return std::find(reserved.begin(), reserved.end(), clean) != reserved.end() ? clean + "_" : clean;
}

IsplNames::IsplNames() {
  actions_.reserve("idle");
}

void IsplNames::nameValues(const Grounding& grounding, Id variable) {
  UniqueNames local("_");
  const std::vector<Value> values = grounding.valuesOf(variable);
  for (const Value& value : values) {
    if (values_.contains(value)) {
      continue;
    }
    const std::string label = grounding.label(value);
    const bool negative = label.size() > 1 && label.front() == '-' && llvm::isDigit(label[1]);
    const std::string wanted = cleanIdentifier(negative ? "minus" + label.substr(1) : label);
    // References of all classes share null, so objects and null are named once for the whole file.
    std::string name = value.isRef() ? declared_.take(wanted) : local.take(wanted);
    while (!value.isRef() && declared_.isTaken(name)) {
      name = local.take(wanted);
    }
    values_[value] = name;
  }
}

std::string IsplNames::value(const Value& value) const {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  return value.isNumber() ? value.number().str() : values_.at(value);
}

} // namespace lowerc::backends
