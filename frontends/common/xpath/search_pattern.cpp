// The regular expressions of XPath's `matches`. They are XML Schema's with `^` and `$`, and may match part of a string.
#include "frontends/common/xpath/functions.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

/// The next character, escape or class in brackets.
llvm::StringRef firstPieceOf(llvm::StringRef text) {
  std::size_t length = 0;
  int depth = 0;
  do {
    depth += static_cast<int>(text[length] == '[') - static_cast<int>(text[length] == ']');
    length += text[length] == '\\' ? 2 : 1;
  } while (depth > 0 && length < text.size());
  return text.take_front(length);
}

/// The pieces of each alternative that is in no parentheses.
std::vector<std::vector<llvm::StringRef>> branchesOf(llvm::StringRef text) {
  std::vector<std::vector<llvm::StringRef>> branches(1);
  for (int depth = 0; !text.empty();) {
    const llvm::StringRef piece = firstPieceOf(text);
    text = text.drop_front(piece.size());
    depth += static_cast<int>(piece == "(") - static_cast<int>(piece == ")");
    if (piece == "|" && depth == 0) {
      branches.emplace_back();
    } else {
      branches.back().push_back(piece);
    }
  }
  return branches;
}

/// The pieces as XML Schema writes them.
std::string inSchemaSyntax(llvm::ArrayRef<llvm::StringRef> pieces) {
  std::string text;
  bool isAfterCount = false;
  for (const llvm::StringRef piece : pieces) {
    if (piece == "^" || piece == "$") {
      throw Error(code::unsupported, {},
                  inQuotes(piece.str()) +
                      " can only be at an end of the pattern, or of one of its outermost alternatives");
    }
    if (piece.size() == 2 && piece.front() == '\\' && llvm::isDigit(piece.back())) {
      throw Error(code::unsupported, {}, "a pattern cannot refer back to a group");
    }
    // A reluctant count matches the same strings as a greedy one.
    if (piece != "?" || !isAfterCount) {
      text += piece;
    }
    isAfterCount = piece == "*" || piece == "+" || piece == "?" ||
                   (piece == "}" && llvm::StringRef(text).drop_back().rtrim("0123456789,").endswith("{"));
  }
  return text;
}

} // namespace

xml::Pattern parseSearchPattern(const std::string& text) {
  const xml::Pattern anything = xml::parsePattern("[\\s\\S]*", {});
  xml::Pattern choice{xml::Pattern::Kind::Choice};
  for (llvm::ArrayRef<llvm::StringRef> pieces : branchesOf(text)) {
    const bool isAtStart = !pieces.empty() && pieces.front() == "^";
    const bool isAtEnd = !pieces.empty() && pieces.back() == "$";
    pieces = pieces.drop_front(isAtStart ? 1 : 0).drop_back(isAtEnd ? 1 : 0);
    choice.parts.push_back(
        {.parts = {isAtStart ? xml::Pattern() : anything, xml::parsePattern(inSchemaSyntax(pieces), {}),
                   isAtEnd ? xml::Pattern() : anything}});
  }
  return choice;
}

} // namespace lowerc::xpath
