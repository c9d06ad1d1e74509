// Unicode's case mappings, for the letters of European languages.
#include "frontends/common/xpath/functions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <map>

namespace lowerc::xpath {
namespace {

/// Every `step`th character from `first` to `last` is a capital, whose small letter lies `offset` further on.
struct Capitals {
  int first;
  int last;
  int offset;
  int step = 1;
};

constexpr std::array<Capitals, 17> capitalLetters = {{{'A', 'Z', 32},
                                                      {0xC0, 0xD6, 32},
                                                      {0xD8, 0xDE, 32},
                                                      {0x100, 0x12E, 1, 2},
                                                      {0x132, 0x136, 1, 2},
                                                      {0x139, 0x147, 1, 2},
                                                      {0x14A, 0x176, 1, 2},
                                                      {0x178, 0x178, -121},
                                                      {0x179, 0x17D, 1, 2},
                                                      {0x386, 0x386, 38},
                                                      {0x388, 0x38A, 37},
                                                      {0x38C, 0x38C, 64},
                                                      {0x38E, 0x38F, 63},
                                                      {0x391, 0x3A1, 32},
                                                      {0x3A3, 0x3AB, 32},
                                                      {0x400, 0x40F, 80},
                                                      {0x410, 0x42F, 32}}};

/// Signs, Hebrew and Arabic, punctuation and currencies, and the scripts of East Asia.
bool hasNoCase(int character) {
  static constexpr std::array<std::pair<int, int>, 7> ranges = {
      {{0, 0xB4}, {0xB6, 0xBF}, {0xD7, 0xD7}, {0xF7, 0xF7}, {0x590, 0x6FF}, {0x2000, 0x20CF}, {0x3000, 0x9FFF}}};
  return llvm::any_of(ranges, [&](const auto& range) { return range.first <= character && character <= range.second; });
}

std::optional<std::wstring> characterInCase(wchar_t character, bool isUp) {
  static const std::map<wchar_t, std::wstring> unpaired = {{L'ß', L"SS"}, {L'ı', L"I"}, {L'ſ', L"S"}, {L'ς', L"Σ"}};
  if (const auto found = unpaired.find(character); found != unpaired.end()) {
    return isUp ? found->second : std::wstring(1, character);
  }
  if (character == L'Σ' && !isUp) {
    return std::nullopt; // Its small letter depends on its place in a word.
  }
  for (const Capitals& each : capitalLetters) {
    for (const int capital : {static_cast<int>(character), character - each.offset}) {
      if (each.first <= capital && capital <= each.last && (capital - each.first) % each.step == 0) {
        return std::wstring(1, static_cast<wchar_t>(isUp ? capital : capital + each.offset));
      }
    }
  }
  return hasNoCase(character) ? std::optional(std::wstring(1, character)) : std::nullopt;
}

} // namespace

std::optional<std::string> inCase(const std::string& text, bool isUp) {
  std::wstring characters;
  if (!llvm::ConvertUTF8toWide(text, characters)) {
    return std::nullopt;
  }
  std::wstring changed;
  for (const wchar_t character : characters) {
    const std::optional<std::wstring> own = characterInCase(character, isUp);
    if (!own) {
      return std::nullopt;
    }
    changed += *own;
  }
  std::string result;
  return llvm::convertWideToUTF8(changed, result) ? std::optional(result) : std::nullopt;
}

} // namespace lowerc::xpath
