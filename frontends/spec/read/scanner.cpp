#include "frontends/spec/read/scanner.h"

#include "grammars/characters.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

namespace lowerc::spec {
namespace {

bool isReserved(std::string_view word) {
  return word == "vars" || word == "rules" || word == "init" || word == "target" || word == "invariants" ||
         word == "true" || word == "in";
}

/// The bytes of the blank that `rest` starts with, if there is one beyond ASCII.
std::size_t wideBlankIn(std::string_view rest) {
  for (const std::string_view blank : {"\u00A0", "\u3000", "\uFEFF"}) {
    if (rest.starts_with(blank)) {
      return blank.size();
    }
  }
  return 0;
}

/// Anything else beyond ASCII is taken for a letter.
std::string_view wordIn(std::string_view rest) {
  const auto continuesName = [&](std::size_t at) {
    return llvm::isASCII(rest[at]) ? llvm::isAlnum(rest[at]) || rest[at] == '_'
                                   : wideBlankIn(rest.substr(at)) == 0 && !rest.substr(at).starts_with("\uFFFD");
  };
  std::size_t end = 0;
  while (end < rest.size() && continuesName(end)) {
    ++end;
  }
  return rest.substr(0, end);
}

} // namespace

void Scanner::skipBlanksAndComments() {
  while (offset_ < text_.size()) {
    if (llvm::isSpace(text_[offset_])) {
      ++offset_;
    } else if (text_[offset_] == '#') {
      offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
    } else if (const std::size_t blank = wideBlankIn(text_.substr(offset_)); blank > 0) {
      offset_ += blank;
    } else {
      return;
    }
  }
}

Token Scanner::take(Token::Kind kind, std::size_t length) {
  const Token token{kind, text_.substr(offset_, length), offset_};
  offset_ += length;
  return token;
}

Token Scanner::next() {
  skipBlanksAndComments();
  const std::string_view rest = text_.substr(offset_);
  if (rest.empty()) {
    return take(Token::Kind::End, 0);
  }
  if (!llvm::isASCII(rest.front())) {
    ir::refuseUndecoded(rest, file_.placeAt(offset_));
  }
  if (const std::string_view word = wordIn(rest); !word.empty()) {
    if (!llvm::isDigit(word.front())) {
      return take(isReserved(word) ? Token::Kind::Keyword : Token::Kind::Name, word.size());
    }
    if (!llvm::all_of(word, llvm::isDigit)) {
      throw ir::Error(ir::code::syntax, file_.placeAt(offset_),
                      ir::inQuotes(std::string(word)) + " is neither a number nor a name");
    }
    return take(Token::Kind::Number, word.size());
  }
  if (rest.starts_with("->") || rest.starts_with(">=")) {
    return take(Token::Kind::Symbol, 2);
  }
  if (std::string_view("=,;'+-[]").find(rest.front()) != std::string_view::npos) {
    return take(Token::Kind::Symbol, 1);
  }
  const bool isComparison = rest.front() == '<' || rest.front() == '>';
  const char* hint = isComparison ? "; a constraint is 'x >= n', 'x = n' or 'x in [a, b]'" : "";
  throw ir::Error(ir::code::syntax, file_.placeAt(offset_), grammars::unexpectedCharacter(rest) + hint);
}

} // namespace lowerc::spec
