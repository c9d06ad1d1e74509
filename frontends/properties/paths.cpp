#include "frontends/properties/paths.h"

#include "grammars/parse.h"

#include <XPath2Lexer.h>
#include <XPath2Parser.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::props {
namespace {

bool isOfWord(char character) {
  return llvm::isAlnum(character) || character == '_' || !llvm::isASCII(character);
}

std::string withoutPrefix(llvm::StringRef token) {
  const auto [prefix, local] = token.split(':');
  if (token.startswith("'") || token.startswith("\"") || prefix.empty() || local.empty()) {
    return token.str();
  }
  return (prefix.startswith("$") ? "$" : "") + local.str();
}

/// Whether two tokens would read as one. A name takes in `-` and `.`, and a number does not take in `-`.
bool needBlank(const std::string& before, const std::string& after) {
  const bool isNumber = llvm::isDigit(before.front()) || (before.front() == '.' && llvm::isDigit(before.back()));
  if (!isNumber && !isOfWord(before.front()) && before.front() != '$') {
    return false;
  }
  return isOfWord(after.front()) || after.front() == '$' || after.front() == '.' || (after == "-" && !isNumber);
}

/// A name with at most a constant position.
bool isPlainStep(llvm::StringRef step) {
  auto [name, position] = step.split('[');
  const bool hasPlainPosition =
      position.empty() || (position.consume_back("]") && llvm::all_of(position, llvm::isDigit));
  return hasPlainPosition && !name.empty() && !name.startswith(".") &&
         name.find_first_of("*:(") == llvm::StringRef::npos;
}

} // namespace

std::string canonicalPath(const std::string& written, const std::function<ir::Place(std::size_t)>& locate) {
  // The first name need not be one of XPath, so a plain one of the same length stands in for it.
  const bool isQuoted = written.starts_with('`');
  const std::size_t length = isQuoted ? written.find('`', 1) + 1 : written.find_first_of("/[ \t\r\n");
  const std::string text = std::string(length, 'v') + written.substr(length);
  grammars::Parse<grammars::XPath2Lexer, grammars::XPath2Parser> parse(text, locate);
  parse.parser().main();

  llvm::StringRef root =
      isQuoted ? llvm::StringRef(written).slice(1, length - 1) : llvm::StringRef(written).take_front(length);
  root.consume_front("$");
  std::string path = root.str();
  std::string before = "v";
  const std::vector<antlr4::Token*> tokens = parse.tokens().getTokens();
  for (const antlr4::Token* token : llvm::drop_begin(tokens)) {
    if (token->getType() != antlr4::Token::EOF) {
      std::string word = withoutPrefix(token->getText());
      path += (needBlank(before, word) ? " " : "") + word;
      before = std::move(word);
    }
  }
  return path;
}

bool isPlainPath(const std::string& path) {
  return llvm::all_of(llvm::split(path, '/'), isPlainStep);
}

std::string datumName(const std::string& path) {
  llvm::StringRef element = path;
  if (!element.endswith("//text()")) {
    element.consume_back("/text()");
  }
  if (!isPlainPath(element.str())) {
    return element.str();
  }
  llvm::SmallVector<llvm::StringRef> pieces;
  element.split(pieces, "[1]");
  return llvm::join(pieces, "");
}

std::string pathWithin(const std::string& field) {
  llvm::StringRef path = field;
  path.consume_back("?");
  if (path.consume_front("count(") || path.consume_front("sum(") || path.consume_front("string(")) {
    path.consume_back(")");
  }
  return path.str();
}

} // namespace lowerc::props
