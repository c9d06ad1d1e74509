#pragma once

#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace lowerc::grammars {

/// The message for the first character of `text`. One that cannot be seen, or looks like another, gets its code point.
inline std::string unexpectedCharacter(std::string_view text) {
  const std::string character(ir::firstCharacters(text, 1));
  std::wstring decoded;
  llvm::ConvertUTF8toWide(character, decoded);
  const unsigned point = decoded.empty() ? 0 : decoded.front();
  const std::string digits = llvm::utohexstr(point);
  const std::string number = "U+" + std::string(4 - std::min<std::size_t>(digits.size(), 4), '0') + digits;
  if (point < ' ' || point == 0x7F) {
    return "unexpected control character " + number + (point == 0 ? "; if the file is UTF-16, save it as UTF-8" : "");
  }
  return "unexpected character " + ir::inQuotes(character) + (point < 0x80 ? "" : " (" + number + ")");
}

} // namespace lowerc::grammars
