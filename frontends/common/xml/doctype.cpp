#include "frontends/common/xml/doctype.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::xml {
namespace {

using llvm::StringRef;

bool isQuotation(StringRef token) {
  return token.startswith("\"") || token.startswith("'");
}

StringRef withinQuotes(StringRef token) {
  return token.slice(1, token.size() - 1);
}

/// Takes the words and quotations up to the end of a declaration, or the start of the subset.
std::vector<StringRef> takeTokens(StringRef& rest) {
  std::vector<StringRef> tokens;
  for (rest = rest.ltrim(); !rest.empty() && rest.front() != '>' && rest.front() != '['; rest = rest.ltrim()) {
    const std::size_t end =
        isQuotation(rest) ? std::min(rest.find(rest.front(), 1), rest.size()) + 1 : rest.find_first_of(" \t\r\n\"'>[");
    tokens.push_back(rest.take_front(end));
    rest = rest.substr(end);
  }
  return tokens;
}

/// Each attribute has a name, a type of some words, and then #REQUIRED, #IMPLIED or a value.
void addDefaults(llvm::ArrayRef<StringRef> tokens, std::vector<Doctype::Default>& defaults) {
  StringRef attribute;
  for (const StringRef token : tokens) {
    if (attribute.empty()) {
      attribute = token;
    } else if (isQuotation(token)) {
      defaults.push_back({std::exchange(attribute, {}), withinQuotes(token)});
    } else if (token == "#REQUIRED" || token == "#IMPLIED") {
      attribute = {};
    }
  }
}

} // namespace

Doctype readDoctype(StringRef text) {
  Doctype doctype;
  takeTokens(text);
  while (!(text = text.substr(text.find('<'))).empty()) {
    if (text.startswith("<!--") || text.startswith("<?")) {
      text = text.drop_front(2).split(text.startswith("<?") ? "?>" : "-->").second;
      continue;
    }
    const std::vector<StringRef> tokens = takeTokens(text);
    if (tokens.size() > 2 && tokens[0] == "<!ENTITY" && tokens[1] != "%") {
      doctype.entities.emplace(tokens[1],
                               isQuotation(tokens[2]) ? std::optional(withinQuotes(tokens[2])) : std::nullopt);
    } else if (tokens.size() > 2 && tokens[0] == "<!ATTLIST") {
      addDefaults(llvm::ArrayRef(tokens).drop_front(2), doctype.defaults[tokens[1]]);
    }
  }
  return doctype;
}

} // namespace lowerc::xml
