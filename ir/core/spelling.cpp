#include "ir/core/spelling.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace lowerc::ir {
namespace {

/// The words of grammars/Lir.g4; a test compares the two.
constexpr const char* keywords =
    "A AF AG AX DK E EF EG EX F G GCK GK K U X _ accept agent and any approximate at bool bound by call choose class "
    "count deadlock_free decimal defined delete do else emit enum exclude exists fair false field final forall from "
    "group halts if in initially integer lir location mod model monitor named never new not note null object observes "
    "on or outline predicate query reach ref return rule source states string then true when where while";

bool isKeyword(const std::string& name) {
  static const auto split = llvm::split(keywords, ' ');
  static const llvm::DenseSet<llvm::StringRef> words(split.begin(), split.end());
  return words.contains(name);
}

constexpr std::string_view escapeLetters = "nrt";
constexpr std::string_view escapedControls = "\n\r\t";

} // namespace

std::string spellName(const std::string& name) {
  const auto isWordCharacter = [](char character) { return llvm::isAlnum(character) || character == '_'; };
  const bool plain = !name.empty() && !llvm::isDigit(name.front()) &&
                     std::all_of(name.begin(), name.end(), isWordCharacter) && !isKeyword(name);
  return plain ? name : spellString(name, '`');
}

std::string spellString(const std::string& text, char quote) {
  std::string spelled(1, quote);
  // A pattern may list single bytes of characters.
  const bool isText = llvm::json::isUTF8(text);
  for (const char character : text) {
    if (character == quote || character == '\\') {
      spelled += {'\\', character};
    } else if (const std::size_t index = escapedControls.find(character); index != std::string_view::npos) {
      spelled += {'\\', escapeLetters[index]};
    } else if ((llvm::isASCII(character) || !isText) && !llvm::isPrint(character)) {
      spelled += "\\x" + llvm::toHex(llvm::StringRef(&character, 1));
    } else {
      spelled += character;
    }
  }
  return spelled + quote;
}

std::string unquote(std::string_view token) {
  llvm::StringRef rest(token.data() + 1, token.size() - 2);
  std::string text;
  while (!rest.empty()) {
    const bool escaped = rest.consume_front("\\");
    const char character = rest.front();
    rest = rest.drop_front();
    unsigned byte = 0;
    if (!escaped || character == '\\' || character == token.front()) {
      text += character;
    } else if (const std::size_t index = escapeLetters.find(character); index != std::string_view::npos) {
      text += escapedControls[index];
    } else if (character == 'x' && rest.size() >= 2 && !rest.take_front(2).getAsInteger(16, byte)) {
      text += static_cast<char>(byte);
      rest = rest.drop_front(2);
    } else {
      throw Error(code::syntax, {}, "unknown escape; write \\\\ for a backslash");
    }
  }
  return text;
}

} // namespace lowerc::ir
