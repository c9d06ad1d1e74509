#include "frontends/spec/scanner.h"

#include "ir/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

namespace lowerc::spec {
namespace {

bool isReserved(std::string_view word) {
  return word == "vars" || word == "rules" || word == "init" || word == "target" || word == "invariants" ||
         word == "true" || word == "in";
}

bool continuesName(char character) {
  return llvm::isAlnum(character) || character == '_';
}

std::string describeCharacter(std::string_view rest) {
  const auto first = static_cast<unsigned char>(rest.front());
  if (first < ' ' || first == 0x7F) {
    return "unexpected control character 0x" + llvm::utohexstr(first);
  }
  const std::string message = "unexpected character " + ir::inQuotes(std::string(ir::firstCharacters(rest, 1)));
  if (first == '<' || first == '>') {
    return message + "; a constraint is 'x >= n', 'x = n' or 'x in [a, b]'";
  }
  return first < 0x80 ? message : message + "; only comments may hold more than ASCII";
}

} // namespace

void Scanner::skipBlanksAndComments() {
  constexpr std::string_view noBreakSpace = "\xC2\xA0";
  while (offset_ < text_.size()) {
    if (llvm::isSpace(text_[offset_])) {
      ++offset_;
    } else if (text_[offset_] == '#') {
      offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
    } else if (text_.substr(offset_).starts_with(noBreakSpace)) {
      offset_ += noBreakSpace.size();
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
  if (continuesName(rest.front())) {
    const std::string_view word(rest.begin(), std::find_if_not(rest.begin(), rest.end(), continuesName));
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
  throw ir::Error(ir::code::syntax, file_.placeAt(offset_), describeCharacter(rest));
}

} // namespace lowerc::spec
